#pragma once

#include <algorithm>
#include <chrono>

namespace weft {

using Duration = std::chrono::nanoseconds;

/// The least by which two times differ.
constexpr Duration nanosecond{1};

/// Nanoseconds from the origin of the trace's clock, which for LTTng is the Unix epoch.
using Timestamp = std::chrono::sys_time<Duration>;

constexpr Timestamp timestampFromNs(std::int64_t ns) {
    return Timestamp(Duration(ns));
}

constexpr std::int64_t toNs(Timestamp time) {
    return time.time_since_epoch().count();
}

/// Events at both ends belong to a range. A state that lasts for a range has ended at `end`.
struct TimeRange {
    Timestamp begin;
    Timestamp end;

    constexpr Duration length() const { return end - begin; }
    constexpr bool contains(Timestamp time) const { return begin <= time && time <= end; }
    bool operator==(const TimeRange&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(begin, end);
    }
};

/// What two ranges share. It ends before it begins if they share nothing.
constexpr TimeRange overlap(TimeRange one, TimeRange other) {
    return {std::max(one.begin, other.begin), std::min(one.end, other.end)};
}

} // namespace weft
