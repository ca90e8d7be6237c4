#pragma once

#include "core/decoder/stream_writer.hpp"

#include <filesystem>

namespace weft {

/// "FILE is cut short: its events after 12.5 are missing." Either time is left out where there is none.
std::string describeGap(const std::filesystem::path& file, std::string_view trouble, std::optional<Timestamp> from,
                        std::optional<Timestamp> to = {});

/// Marks and reports the stretches of a stream that cannot be read. Bad packets in a row make one gap.
class Gaps {
public:
    static constexpr std::string_view damaged = "is damaged";
    static constexpr std::string_view cutShort = "is cut short";

    Gaps() = default;
    /// For a format whose streams do not mark their own beginning: they all begin at `traceBegin`.
    explicit Gaps(Timestamp traceBegin) : traceBegin_(traceBegin) {}

    /// Events are missing after `reached`, or from the beginning. Commits.
    void breakOff(const std::filesystem::path& file, std::string_view trouble, std::optional<Timestamp> reached,
                  StreamWriter& writer);
    bool isOpen() const { return !trouble_.empty(); }

    /// Call it before a packet's events. It is retracted with them.
    void markResumption(Timestamp time, StreamWriter& writer) const;
    /// Reports the gap, if one is open: when a packet has proved sound, or without a time when the stream has ended.
    void close(std::optional<Timestamp> time, StreamWriter& writer);

private:
    std::optional<Timestamp> traceBegin_;
    std::filesystem::path file_;
    std::string trouble_;
    std::optional<Timestamp> from_;
};

} // namespace weft
