#pragma once

#include "core/state/bindings/binding.hpp"
#include "core/state/bindings/tracer_profile.hpp"
#include "core/state/name_table.hpp"
#include "core/store/event_store.hpp"

namespace weft {

/// What the open traces' streams and event types mean. Tracers' names appear in this folder and nowhere else.
class Bindings {
public:
    struct Stream {
        HostId host{};
        /// None if its packets name none.
        CpuId cpu = CpuId::None;
        const TracerProfile* profile = nullptr;
        /// An index into channels().
        std::size_t channel = 0;
    };

    /// Of any trace.
    struct Channel {
        std::size_t trace = 0;
        HostId host{};
        bool declaresSwitches = false;
    };

    /// Whether only the events can tell which of the traces are of one host. They must then be decoded first.
    static bool needsEvents(std::span<const std::shared_ptr<const StoredTrace>> traces);

    Bindings(const EventStore& store, NameTable& names);
    Bindings(const Bindings&) = delete;
    Bindings& operator=(const Bindings&) = delete;

    const Binding& of(TypeId type) const { return types_[raw(type)]; }
    const Stream& of(StreamId stream) const { return streams_[raw(stream)]; }

    const std::vector<Channel>& channels() const { return channels_; }
    std::size_t channelOf(TypeId type) const { return channelOfType_[raw(type)]; }

    // By index of the trace.
    const TracerProfile& profile(std::size_t trace) const { return profiles_[trace]; }
    HostId hostOfTrace(std::size_t trace) const { return hostOfTrace_[trace]; }
    /// It is a kernel trace, and not the only one.
    bool isOneOfSeveralKernels(std::size_t trace) const;

    // By HostId. Names are distinct, and empty only for a single host that is not named.
    const std::vector<std::string>& hostNames() const { return hostNames_; }

private:
    void assignHosts(const EventStore& store);

    std::vector<TracerProfile> profiles_;
    std::vector<HostId> hostOfTrace_;
    std::vector<std::string> hostNames_;
    std::vector<Channel> channels_;
    std::vector<std::uint32_t> channelOfType_;
    std::vector<Binding> types_;
    std::vector<Stream> streams_;
};

/// "irq 7", "8:16": what a number is called until the trace names it. For NameTable::numbered().
std::string placeholderFor(Numbering numbering, std::int64_t number);

} // namespace weft
