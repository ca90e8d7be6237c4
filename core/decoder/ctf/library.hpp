#pragma once

#include "core/base/time.hpp"

#include <babeltrace2/babeltrace.h>

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <vector>

// libbabeltrace2's CTF source, as a set of streams that are read one by one.

namespace weft::ctf {

template <auto release>
struct Releaser {
    template <class Object>
    void operator()(Object* object) const {
        release(object);
    }
};

template <class Object, auto release>
using Handle = std::unique_ptr<Object, Releaser<release>>;

/// The messages of one stream. It must not outlive its Graph.
class MessageCursor {
public:
    explicit MessageCursor(bt_message_iterator* iterator) : iterator_(iterator), failed_(iterator == nullptr) {}
    ~MessageCursor();
    MessageCursor(const MessageCursor&) = delete;
    MessageCursor& operator=(const MessageCursor&) = delete;

    /// Valid until the next call. Null at the end, and after an error.
    const bt_message* next() { return next_ < count_ || fetch() ? messages_[next_++] : nullptr; }
    bool failed() const { return failed_; }

private:
    bool fetch();
    void releaseBatch();

    Handle<bt_message_iterator, bt_message_iterator_put_ref> iterator_;
    bt_message_array_const messages_ = nullptr;
    std::uint64_t count_ = 0;
    std::uint64_t next_ = 0;
    bool failed_;
    bool ended_ = false;
};

/// The source has no muxer behind it: that is slow, and gives up on real traces.
class Graph {
public:
    /// Throws OpenError with the library's reason.
    explicit Graph(const std::filesystem::path& folder);

    /// One per stream. The names mean nothing, but are the same whenever a stream with an id is opened.
    const std::vector<std::string>& ports() const { return portNames_; }
    std::unique_ptr<MessageCursor> open(std::size_t port) const;

private:
    Handle<bt_graph, bt_graph_put_ref> graph_;
    bt_self_component_sink* sink_ = nullptr;
    std::vector<std::string> portNames_;
};

/// From the first packet to the last, by port name. It costs as much as a Graph.
std::map<std::string, TimeRange> queryRanges(const std::filesystem::path& folder);

/// Exits with a failure if the library lacks its CTF plugin.
void loadPlugin();

/// Nothing if it does not fit.
inline std::optional<Timestamp> timeOf(const bt_clock_snapshot* snapshot) {
    std::int64_t ns = 0;
    if (bt_clock_snapshot_get_ns_from_origin(snapshot, &ns) == BT_CLOCK_SNAPSHOT_GET_NS_FROM_ORIGIN_STATUS_OK)
        return timestampFromNs(ns);
    bt_current_thread_clear_error();
    return std::nullopt;
}

} // namespace weft::ctf
