#pragma once

#include "core/scheduler/scheduler.hpp"
#include "core/state/bindings/recording_advice.hpp"

#include <bitset>

namespace weft {

struct StreamSummary {
    std::string path;
    std::string channel;
    std::optional<std::uint32_t> cpu;
    std::uint64_t bytes = 0;
    std::uint64_t events = 0;
    std::uint64_t lostEvents = 0;
    /// The time that it covers.
    std::optional<TimeRange> range;
};

/// Texts are empty where the trace does not tell.
struct TraceProperties {
    std::string path;
    std::string format;
    std::string host;
    std::string kernel;
    std::string architecture;
    std::string tracer;
    bool isKernelTrace = false;
    std::vector<StreamSummary> streams;
};

struct EventTypeSummary {
    std::string name;
    std::vector<std::string> fields;
    std::uint64_t count = 0;
};

struct TraceSummary {
    std::uint64_t events = 0;
    /// Empty if no trace's format tells of losses.
    std::optional<std::uint64_t> lostEvents;
    std::optional<TimeRange> range;
    std::vector<TraceProperties> traces;
    /// The types that occur, by name.
    std::vector<EventTypeSummary> eventTypes;
    /// Indexed by Topic: whether its events were enabled.
    std::bitset<topicCount> recorded;
    std::vector<std::string> problems;
};

Ticket requestSummary(Scheduler& scheduler, Receiver<TraceSummary> receive);

} // namespace weft
