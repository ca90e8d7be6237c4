#include "tests/core/state/survey/story.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/rerecording.hpp"

#include <random>
#include <set>

using namespace weft;
using namespace weft::test;

// A real trace is written again as a tracer would have, had it been told to record less, or the same twice.

namespace {

constexpr int cpus = 4;

int cpuOf(const EventRecord& event) {
    return static_cast<int>(event.cpu.value());
}

struct Recording {
    explicit Recording(std::string_view name) : events(OpenedTrace({.paths = {recordedTrace(name)}}).events()) {
        const Duration start = events.front().time - timestampFromNs(1000);
        for (EventRecord& event : events)
            event.time -= start;
        ScriptedTrace script;
        for (const EventRecord& event : events)
            rewrite(event, script.at(toNs(event.time), cpuOf(event)));
        OpenedTrace trace(script.enableAllCalls());
        story.emplace(trace);
    }

    std::vector<EventRecord> events;
    std::optional<Story> story;
};

const Recording& recording(const std::string& name) {
    static std::map<std::string, Recording> recordings;
    return recordings.try_emplace(name, name).first->second;
}

Tid tidIn(const EventRecord& event, std::string_view field) {
    const auto found = std::ranges::find(event.fields, field, &FieldRecord::name);
    return found == event.fields.end() ? unknownTid : std::stoi(found->json);
}

class Thinning {
public:
    Thinning(const Recording& recording, unsigned seed) : events_(recording.events), random_(seed) {}

    /// Writes the events that `keeps`, with the times moved by `offset`.
    template <class Keeps>
    void write(ScriptedTrace& script, Keeps keeps, std::int64_t offset = 0) const {
        for (const EventRecord& event : events_)
            if (keeps(event))
                rewrite(event, script.at(toNs(event.time) + offset, cpuOf(event)));
        script.enableAllCalls();
    }

    int anyCpu() { return static_cast<int>(random_() % cpus); }
    Timestamp anyTime() { return events_[events_.size() / 10 + random_() % (events_.size() * 8 / 10)].time; }

    TimeRange anyRange() {
        const std::size_t first = events_.size() / 10 + random_() % (events_.size() / 2);
        return {events_[first].time, events_[first + events_.size() / 10 + random_() % (events_.size() / 4)].time};
    }

    /// It takes a running thread to stop a tracer, and a command to start it again.
    TimeRange anyPause() {
        using namespace std::chrono_literals;
        const TimeRange range = anyRange();
        auto call = std::ranges::lower_bound(events_, range.begin, {}, &EventRecord::time);
        while (call != events_.begin() && !call->name.starts_with("syscall_entry") && tidIn(*call, "next_tid") <= 0)
            --call;
        return {call->time + 1ns, std::max(range.end, call->time + 30ms)};
    }

    /// Some of those that often sleep.
    std::set<Tid> anyThreads() {
        std::set<Tid> tids;
        for (const std::size_t count = 1 + random_() % 3; tids.size() < count;)
            if (const EventRecord& event = events_[random_() % events_.size()];
                event.name == "sched_switch" && tidIn(event, "prev_state") == 1 && event.tid > 0 &&
                sleeps(*event.tid) >= 4)
                tids.insert(*event.tid);
        return tids;
    }

    /// Beginnings of events' names.
    std::vector<std::string> anyTypes() {
        const std::array groups{
            "sched_waking",       "sched_wakeup",  "sched_wak",         "sched_migrate", "sched_process_exit",
            "sched_process_free", "sched_process", "lttng_statedump",   "syscall_exit",  "syscall_",
            "irq_handler_exit",   "irq_softirq",   "block_rq_complete", "timer_"};
        std::vector<std::string> types;
        std::ranges::sample(groups, std::back_inserter(types), static_cast<int>(1 + random_() % 3), random_);
        return types;
    }

private:
    std::ptrdiff_t sleeps(Tid tid) const {
        return std::ranges::count_if(
            events_, [&](const EventRecord& event) { return event.tid == tid && event.name == "sched_switch"; });
    }

    const std::vector<EventRecord>& events_;
    std::mt19937 random_;
};

bool isAnyOf(const EventRecord& event, const std::vector<std::string>& types) {
    return std::ranges::any_of(types, [&](const std::string& type) { return event.name.starts_with(type); });
}

using Way = void (*)(Thinning&, ScriptedTrace&, ScriptedTrace&);

void dropStream(Thinning& thinning, ScriptedTrace& script, ScriptedTrace&) {
    thinning.write(script, [cpu = thinning.anyCpu()](const EventRecord& event) { return cpuOf(event) != cpu; });
}

void cutStream(Thinning& thinning, ScriptedTrace& script, ScriptedTrace&) {
    const int cpu = thinning.anyCpu();
    const Timestamp end = thinning.anyTime();
    thinning.write(script, [&](const EventRecord& event) { return cpuOf(event) != cpu || event.time <= end; });
    script.at(toNs(end), cpu).endStream();
}

void overwriteStreams(Thinning& thinning, ScriptedTrace& script, ScriptedTrace&) {
    std::array<Timestamp, cpus> begins;
    for (int cpu = 0; cpu < cpus; ++cpu)
        script.at(toNs(begins[cpu] = thinning.anyTime()), cpu).beginStream();
    thinning.write(script, [&](const EventRecord& event) { return event.time >= begins[*event.cpu]; });
}

void loseEvents(Thinning& thinning, ScriptedTrace& script, ScriptedTrace&) {
    const int cpu = thinning.anyCpu();
    const TimeRange loss = thinning.anyRange();
    thinning.write(script, [&](const EventRecord& event) {
        return event.time < loss.begin || (event.time <= loss.end && cpuOf(event) != cpu);
    });
    script.at(toNs(loss.begin), cpu).loseUntil(toNs(loss.end) + 1, 1);
    thinning.write(script, [&](const EventRecord& event) { return event.time > loss.end; });
}

void stopAndStart(Thinning& thinning, ScriptedTrace& script, ScriptedTrace&) {
    const TimeRange pause = thinning.anyPause();
    thinning.write(script, [&](const EventRecord& event) { return event.time < pause.begin; });
    script.at(toNs(pause.end)).event("lttng_statedump_start");
    thinning.write(script, [&](const EventRecord& event) { return event.time > pause.end; });
}

void dropTypes(Thinning& thinning, ScriptedTrace& script, ScriptedTrace&) {
    thinning.write(script, [types = thinning.anyTypes()](const EventRecord& event) { return !isAnyOf(event, types); });
}

void selectCalls(Thinning& thinning, ScriptedTrace& script, ScriptedTrace&) {
    thinning.write(script, [](const EventRecord& event) {
        return !event.name.starts_with("syscall_") || event.name.ends_with("_write") || event.name.ends_with("_close");
    });
}

void dropStreamAndTypes(Thinning& thinning, ScriptedTrace& script, ScriptedTrace&) {
    const int cpu = thinning.anyCpu();
    thinning.write(script, [&, types = thinning.anyTypes()](const EventRecord& event) {
        return cpuOf(event) != cpu && !isAnyOf(event, types);
    });
    script.at(0, cpu).endStream();
}

void pauseWakeups(Thinning& thinning, ScriptedTrace& script, ScriptedTrace&) {
    thinning.write(script, [pause = thinning.anyRange()](const EventRecord& event) {
        return !pause.contains(event.time) || !event.name.starts_with("sched_wak");
    });
}

void enableCallsForAWhile(Thinning& thinning, ScriptedTrace& script, ScriptedTrace&) {
    thinning.write(script, [range = thinning.anyRange()](const EventRecord& event) {
        return range.contains(event.time) || !event.name.starts_with("syscall_");
    });
}

/// As `lttng track` and `perf record` do.
void trackThreads(Thinning& thinning, ScriptedTrace& script, ScriptedTrace&) {
    thinning.write(script, [tids = thinning.anyThreads()](const EventRecord& event) {
        return tids.contains(event.tid.value_or(0));
    });
}

/// As `trace-cmd record -P` does, but for the other events.
void filterScheduler(Thinning& thinning, ScriptedTrace& script, ScriptedTrace&) {
    thinning.write(script, [tids = thinning.anyThreads()](const EventRecord& event) {
        return !isAnyOf(event, {"sched_switch", "sched_wak"}) || tids.contains(event.tid.value_or(0)) ||
               tids.contains(tidIn(event, "next_tid")) || tids.contains(tidIn(event, "tid"));
    });
}

/// As a filter on the fields of `sched_switch` does, with no other events that would betray it.
void filterSwitches(Thinning& thinning, ScriptedTrace& script, ScriptedTrace&) {
    thinning.write(script, [tids = thinning.anyThreads(), bothWays = thinning.anyCpu() < 2](const EventRecord& event) {
        if (event.name != "sched_switch")
            return isAnyOf(event, {"sched_"});
        return tids.contains(tidIn(event, "next_tid")) || (bothWays && tids.contains(tidIn(event, "prev_tid")));
    });
}

void pauseSwitches(Thinning& thinning, ScriptedTrace& script, ScriptedTrace&) {
    thinning.write(script, [pause = thinning.anyRange()](const EventRecord& event) {
        return !pause.contains(event.time) || event.name != "sched_switch";
    });
}

void recordTwice(Thinning& thinning, ScriptedTrace& first, ScriptedTrace& second) {
    const TimeRange both = thinning.anyRange();
    thinning.write(first, [&](const EventRecord& event) { return event.time <= both.end; });
    thinning.write(
        second, [&](const EventRecord& event) { return event.time >= both.begin; }, 1);
}

void recordInTurn(Thinning& thinning, ScriptedTrace& first, ScriptedTrace& second) {
    const TimeRange neither = thinning.anyRange();
    thinning.write(first, [&](const EventRecord& event) { return event.time < neither.begin; });
    thinning.write(second, [&](const EventRecord& event) { return event.time > neither.end; });
}

void trackBesideAll(Thinning& thinning, ScriptedTrace& first, ScriptedTrace& second) {
    trackThreads(thinning, first, second);
    thinning.write(
        second, [](const EventRecord&) { return true; }, 1);
}

} // namespace

TEST_CASE("a part of a trace says nothing that the whole trace contradicts") {
    const auto [title, way] = GENERATE(table<std::string, Way>({{"a stream is missing", dropStream},
                                                                {"a stream is cut", cutStream},
                                                                {"streams are overwritten", overwriteStreams},
                                                                {"events are lost", loseEvents},
                                                                {"the tracer pauses", stopAndStart},
                                                                {"types are missing", dropTypes},
                                                                {"calls are selected", selectCalls},
                                                                {"a stream and types", dropStreamAndTypes},
                                                                {"wake-ups pause", pauseWakeups},
                                                                {"calls for a while", enableCallsForAWhile},
                                                                {"threads are tracked", trackThreads},
                                                                {"the scheduler is filtered", filterScheduler},
                                                                {"switches are filtered", filterSwitches},
                                                                {"switches pause", pauseSwitches},
                                                                {"two sessions overlap", recordTwice},
                                                                {"two sessions in turn", recordInTurn},
                                                                {"a tracked session too", trackBesideAll}}));
    const unsigned seed = GENERATE(range(0U, 6U));
    const std::string name = std::array{"known", "inversion", "tid-reuse"}[seed % 3];
    CAPTURE(title, name, seed);
    Thinning thinning(recording(name), seed);
    ScriptedTrace first;
    ScriptedTrace second;
    way(thinning, first, second);
    OpenedTrace trace({.paths = {first.write(), second.write()}});
    const Story part(trace);
    std::vector<std::string> faults = recording(name).story->contradictionsIn(part);
    CAPTURE(faults.size());
    faults.resize(std::min<std::size_t>(faults.size(), 3));
    CAPTURE(faults);
    CHECK(faults.empty());
    CHECK_FALSE(part.eventThreads.empty());
}
