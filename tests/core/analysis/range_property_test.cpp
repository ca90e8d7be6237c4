#include "core/analysis/latency/latency.hpp"
#include "core/analysis/statistics/usage.hpp"
#include "core/index/replay.hpp"
#include "core/scheduler/job.hpp"
#include "tests/core/analysis/analysis_support.hpp"

#include <numeric>
#include <random>

using namespace weft;
using namespace weft::test;

namespace {

/// One replay of the whole trace, kept in full. It uses no checkpoint and no derived table but the threads' kinds.
struct BruteForce {
    explicit BruteForce(OpenedTrace& trace) {
        trace.inChunk([this](Chunk& chunk) {
            const Index& index = chunk.index();
            Player player(index.store, index.bindings, index.names, index.notes, *index.file);
            player.setJournal(&journal);
            while (const Event* event = player.next()) {
                times.push_back(event->time);
                player.apply();
                transferTimes.resize(journal.transfers.size(), times.back());
            }
            for (const Thread& thread : player.state().threads)
                if (thread.alive && thread.isKnown())
                    journal.threadChanges.push_back(
                        {thread.id, thread.activity, {}, {thread.activitySince, times.back()}});
            for (const ThreadRecord& record : index.tables.threads.records())
                isIdle.push_back(record.identity.kind == ThreadKind::Idle);
        });
    }

    using Totals = std::map<std::pair<ThreadId, std::string_view>, std::int64_t>;

    Totals threadTotals(const Scope& scope) const {
        Totals totals;
        const auto add = [&](ThreadId thread, CpuId cpu, std::string_view key, std::int64_t amount) {
            if (thread != ThreadId::None && !isIdle[raw(thread)] && amount > 0 && scope.has(thread, cpu))
                totals[{thread, key}] += amount;
        };
        for (std::size_t event = 0; event < times.size(); ++event)
            add(journal.events[event].thread, journal.events[event].cpu, "events", scope.range.contains(times[event]));
        for (const auto& [thread, was, next, range] : journal.threadChanges) {
            const std::int64_t time = overlap(range, scope.range).length().count();
            if (time <= 0 || was.state == RowState::Absent)
                continue;
            add(thread, CpuId::None, "life_ns", time);
            add(thread, was.cpu, "cpu_ns", isOnCpu(was.state) ? time : 0);
            add(thread, was.cpu, "user_ns", was.state == RowState::User ? time : 0);
            add(thread, CpuId::None, "wait_cpu_ns", was.state == RowState::Runnable ? time : 0);
        }
        for (const Span& span : journal.spans)
            add(span.thread, span.cpu, "timeslices",
                span.kind == SpanKind::Timeslice && scope.range.contains(span.range.end));
        for (const ContextSwitch& change : journal.switches) {
            const bool counts = scope.range.contains(change.time);
            add(change.to, change.cpu, "migrations", counts && change.migrated);
            add(change.from, change.cpu, change.preempted ? "preemptions" : "voluntary_switches", counts);
        }
        for (std::size_t index = 0; index < transferTimes.size(); ++index)
            if (const Transfer& moved = journal.transfers[index]; scope.range.contains(transferTimes[index]))
                add(moved.thread, CpuId::None, moved.written ? "written_bytes" : "read_bytes",
                    std::int64_t(moved.bytes));
        for (const Span& span : spans(SpanKind::Syscall, scope))
            add(span.thread, span.cpu, "syscalls", 1);
        return totals;
    }

    /// Longest first.
    std::vector<Span> spans(SpanKind kind, const Scope& scope) const {
        std::vector<Span> found;
        for (const Span& span : journal.spans)
            if (span.kind == kind && scope.range.contains(span.range.end) && scope.has(span.thread, span.cpu))
                found.push_back(span);
        std::ranges::sort(found, std::greater(), [](const Span& span) { return span.range.length(); });
        return found;
    }

    /// Its ends fall on events, just beside them, or outside the trace. Some keep one CPU or one thread.
    Scope randomScope(std::mt19937& random) const {
        const auto anyTime = [&] { return times[random() % times.size()] + Duration(int(random() % 3) - 1); };
        const std::array ends{anyTime(), anyTime()};
        Scope scope{{std::ranges::min(ends), std::ranges::max(ends)}};
        if (random() % 5 == 0)
            scope.range.begin = Timestamp::min();
        if (random() % 5 == 0)
            scope.range.end = Timestamp::max();
        const EventNote& event = journal.events[random() % times.size()];
        if (random() % 4 == 0)
            scope.cpu = event.cpu;
        if (random() % 4 == 0 && event.thread != ThreadId::None)
            scope.threads = {event.thread};
        return scope;
    }

    Journal journal;
    std::vector<Timestamp> times;
    std::vector<Timestamp> transferTimes;
    std::vector<bool> isIdle;
};

OpenOptions withManyCheckpoints(const char* name) {
    return {.paths = {recordedTrace(name)}, .checkpointInterval = 300};
}

std::int64_t sumOf(const FigureTable& table, std::size_t row, std::initializer_list<const char*> keys) {
    std::int64_t sum = 0;
    for (const char* key : keys)
        sum += table.find(key)->isKnown(row) ? table.find(key)->numbers[row] : 0;
    return sum;
}

void checkThreads(const FigureTable& threads, const BruteForce::Totals& expected) {
    BruteForce::Totals found;
    for (const std::string_view key :
         {"events", "life_ns", "cpu_ns", "user_ns", "wait_cpu_ns", "timeslices", "migrations", "preemptions",
          "voluntary_switches", "read_bytes", "written_bytes", "syscalls"}) {
        const FigureColumn* column = threads.find(key);
        for (std::size_t row = 0; column && row < threads.size(); ++row)
            if (column->isKnown(row) && column->numbers[row] != 0)
                found[{threads.subjects[row].thread, key}] = column->numbers[row];
    }
    CHECK(found == expected);
}

} // namespace

TEST_CASE("the totals of any range equal those of a plain replay") {
    const char* name = GENERATE("known", "lost-events", "snapshot", "tid-reuse", "kernel-and-app", "preempt-rt");
    OpenedTrace trace(withManyCheckpoints(name));
    const BruteForce truth(trace);
    std::mt19937 random(5);
    for (int round = 0; round < 12; ++round) {
        const Scope scope = truth.randomScope(random);
        CAPTURE(name, round);
        const StatisticsPointer statistics = statisticsOf(trace, scope);
        const FigureTable& threads = statistics->table("threads");
        checkThreads(threads, truth.threadTotals(scope));

        const FigureTable& calls = statistics->table("syscalls");
        const std::vector<Span> spans = truth.spans(SpanKind::Syscall, scope);
        const auto total = [&](const char* key) {
            return std::reduce(calls.find(key)->numbers.begin(), calls.find(key)->numbers.end());
        };
        Duration inCalls{};
        for (const Span& span : spans)
            inCalls += span.range.length();
        CHECK(total("count") == std::ssize(spans));
        CHECK(total("total_ns") == inCalls.count());

        bool timesAddUp = true;
        for (std::size_t row = 0; scope.cpu == CpuId::None && row < threads.size(); ++row)
            timesAddUp &=
                sumOf(threads, row, {"life_ns"}) ==
                sumOf(threads, row, {"cpu_ns", "wait_cpu_ns", "sleeping_ns", "blocked_ns", "stopped_ns", "unknown_ns"});
        CHECK(timesAddUp);
        if (const FigureColumn* unknown = statistics->table("cpus").find("unknown_ns"))
            CHECK(std::ranges::all_of(unknown->numbers, [](std::int64_t time) { return time >= 0; }));
    }
}

TEST_CASE("percentiles, bars and worst cases of any range equal those of a plain replay") {
    const char* name = GENERATE("known", "lost-events");
    OpenedTrace trace(withManyCheckpoints(name));
    const BruteForce truth(trace);
    std::mt19937 random(7);
    const auto durationsOf = [](const std::vector<Span>& spans, std::size_t most) {
        std::vector<std::int64_t> durations;
        for (std::size_t index = 0; index < std::min(most, spans.size()); ++index)
            durations.push_back(spans[index].range.length().count());
        return durations;
    };
    for (int round = 0; round < 30; ++round) {
        LatencyQuery query{latencyKinds[round % 6].span, truth.randomScope(random), "", 1 + random() % 40};
        query.wantsScatter = round % 4 == 0;
        CAPTURE(name, round);
        std::vector<Span> spans = truth.spans(query.kind, query.scope);
        const auto latencies = trace.ask<Latencies>(requestLatencies, query);
        REQUIRE(latencies.count == spans.size());
        CHECK(durationsOf(latencies.cases, spans.size()) == durationsOf(spans, query.top));
        const auto happened = [&](const Span& found) {
            return std::ranges::any_of(spans, [&](const Span& span) {
                return span.range == found.range && span.thread == found.thread && span.value == found.value &&
                       span.object == found.object;
            });
        };
        CHECK(std::ranges::all_of(latencies.cases, happened));
        CHECK(latencies.scatter.empty() == (spans.empty() || !query.wantsScatter));
        for (const auto& [permille, duration] : latencies.percentiles) {
            const std::size_t rank = std::max<std::size_t>((spans.size() * permille + 999) / 1000, 1);
            CHECK(duration == spans[spans.size() - rank].range.length());
        }
        if (spans.empty())
            continue;

        query.bar = latencies.histogram[random() % latencies.histogram.size()];
        std::erase_if(spans, [&](const Span& span) {
            return span.range.length() < query.bar->from || span.range.length() >= query.bar->to;
        });
        CHECK(query.bar->count == spans.size());
        CHECK(durationsOf(trace.ask<Latencies>(requestLatencies, query).cases, query.top) ==
              durationsOf(spans, query.top));
    }
}

TEST_CASE("the area under the curves is the CPU time and the disks' bytes") {
    OpenedTrace trace(withManyCheckpoints("known"));
    const TimeRange whole = *trace.status().read;
    constexpr int steps = 50;
    const Duration step = whole.length() / (steps + 10);
    const Scope scope{{whole.begin + step, whole.begin + step * (steps + 1)}};
    const auto area = [&](const Usage& usage) {
        double sum = 0;
        for (const UsageCurve& curve : usage.curves)
            sum += std::reduce(curve.values.begin(), curve.values.end()) * double(step.count());
        return sum;
    };
    const StatisticsPointer statistics = statisticsOf(trace, scope);
    const auto cpu = trace.ask<Usage>(requestCpuUsage, UsageQuery{scope, steps, 3});
    REQUIRE(cpu.curves.size() == 4);
    CHECK(cpu.curves.front().name.starts_with("spinner-"));
    CHECK(cpu.curves.back().name == "others");
    CHECK(area(cpu) == Catch::Approx(figure(statistics->table("system"), "demo", "cpu_ns")).epsilon(1e-9));

    const Scope oneCpu{scope.range, {}, makeCpuId({}, 1)};
    const FigureTable& cpus = statistics->table("cpus");
    CHECK(area(trace.ask<Usage>(requestCpuUsage, UsageQuery{oneCpu, steps})) ==
          Catch::Approx(figure(cpus, "1", "user_ns") + figure(cpus, "1", "kernel_ns") +
                        figure(cpus, "1", "unknown_mode_ns")));

    const FigureTable& disks = statistics->table("disks");
    CHECK(area(trace.ask<Usage>(requestDiskUsage, UsageQuery{scope, steps})) / 1e9 ==
          Catch::Approx(figure(disks, "vdb", "read_bytes") + figure(disks, "vdb", "written_bytes")));
}
