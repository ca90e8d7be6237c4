#include "core/index/tables/row_raster.hpp"
#include "core/index/tables/row_table.hpp"
#include "core/store/cache.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"

#include <random>

using namespace weft;
using namespace weft::test;

namespace {

/// A row of random intervals, from nanoseconds to a millisecond long, beside the plain list of them.
struct RandomRow {
    RandomRow(unsigned seed, int changes,
              std::vector<RowState> states = {RowState::Unknown, RowState::Running, RowState::User, RowState::Kernel})
        : random(seed) {
        Timestamp time = timestampFromNs(1'800'000'000'000'000'000);
        for (int change = 0; change < changes; ++change) {
            RowValue value{random() % 3000 == 0 ? RowState::Trap : states[random() % states.size()]};
            // A row is absent only now and then, and never at first.
            if (value.state == RowState::Absent && (plain.empty() || random() % 100 != 0))
                value.state = RowState::User;
            value.label = static_cast<std::uint32_t>(random() % (value.state == RowState::Busy ? 40 : 3));
            const Duration length(random() % 10 == 0 ? 0 : 1 + random() % (random() % 500 == 0 ? 1'000'000 : 1000));
            tree.change(file, time, value);
            if (length.count() == 0 && change + 1 < changes)
                continue;
            if (plain.empty() || plain.back().value != value)
                plain.push_back({{time, time}, value});
            plain.back().range.end = time += length;
        }
        file.flush();
        file.refresh();
    }

    RowReader reader() const { return {file, tree, plain.back().range.end}; }

    Timestamp anyTime() {
        return plain.front().range.begin +
               Duration(random() % (plain.back().range.end - plain.front().range.begin).count());
    }

    std::span<const Stretch> within(TimeRange range) const {
        return {std::ranges::partition_point(plain, [&](const Stretch& part) { return part.range.end <= range.begin; }),
                std::ranges::partition_point(plain, [&](const Stretch& part) { return part.range.begin < range.end; })};
    }

    StateTimes count(TimeRange range) const {
        StateTimes times{};
        for (const Stretch& stretch : within(range))
            times[raw(stretch.value.state)] +=
                std::min(stretch.range.end, range.end) - std::max(stretch.range.begin, range.begin);
        return times;
    }

    std::mt19937_64 random;
    ScratchFolder folder;
    RecordFile file{Cache(folder.path()).create().file};
    RowTree tree;
    std::vector<Stretch> plain;
};

} // namespace

TEST_CASE("summaries equal a brute-force count") {
    RandomRow row(1, GENERATE(10, 66, 1200, 40'000));
    for (int round = 0; round < 50; ++round) {
        const auto [begin, end] = std::minmax({row.anyTime(), row.anyTime()});
        REQUIRE(row.reader().timesIn({begin, end}) == row.count({begin, end}));
    }
}

TEST_CASE("a pixel has the states of its time and no others, and is as full as that time") {
    const unsigned seed = GENERATE(range(0U, 6U));
    RandomRow row(seed, 30'000, {RowState::Absent, RowState::User, RowState::Busy, RowState::Busy, RowState::Runnable});
    const TimeRange whole{row.plain.front().range.begin, row.plain.back().range.end};
    for (int round = 0; round < 40; ++round) {
        const int width = static_cast<int>(1 + row.random() % 700);
        const Duration pixel(1 + row.random() % (whole.length().count() / width >> round % 8));
        // Some views end exactly where a stretch does.
        const Timestamp end = round % 2 ? row.anyTime() : row.plain[row.random() % row.plain.size()].range.end;
        const Timestamp begin = end - pixel * width;
        RowRaster raster({begin, end}, width, 1);
        raster.draw(row.reader());
        for (int x = 0; x < width; ++x) {
            const TimeRange time{begin + pixel * x, begin + pixel * (x + 1)};
            const StateTimes times = row.count(time);
            std::uint32_t shown = 0;
            std::uint32_t occurring = 0;
            double excess = 0;
            for (std::size_t number = raw(RowState::Absent) + 1; number < rowStateCount; ++number) {
                const auto state = idAt<RowState>(number);
                const float share = raster.states() & stateBit(state) ? raster.shares(state)[x] : 0;
                shown |= share > 0 ? stateBit(state) : 0;
                occurring |= times[number] > Duration::zero() ? stateBit(state) : 0;
                excess += share - static_cast<double>(times[number].count()) / static_cast<double>(pixel.count());
            }
            CAPTURE(seed, round, x);
            REQUIRE(shown == occurring);
            if (row.count({time.begin - pixel, time.end + pixel})[raw(RowState::Absent)] == Duration::zero())
                REQUIRE(std::abs(excess) < 1e-4);
            if (occurring & stateBit(RowState::Busy))
                REQUIRE(std::ranges::count(row.within(time), RowValue{RowState::Busy, raster.labels()[x]},
                                           &Stretch::value) > 0);
        }
    }
}

TEST_CASE("the shares of all pixels add up to a brute-force count") {
    RandomRow row(2, 40'000);
    const int width = GENERATE(7, 300, 5000);
    const Timestamp begin = row.plain[100].range.begin + Duration(1);
    const Duration pixel = (row.plain.back().range.end - begin) / width;
    RowRaster raster({begin, begin + pixel * width}, width, 1);
    raster.draw(row.reader());
    for (const RowState state : {RowState::Unknown, RowState::User, RowState::Trap}) {
        // A share can only have moved to the pixel beside its own.
        const auto upTo = [&](int x) {
            const Duration time = row.reader().timesIn({begin, begin + pixel * std::clamp(x, 0, width)})[raw(state)];
            return static_cast<double>(time.count()) / static_cast<double>(pixel.count());
        };
        double sum = 0;
        for (int x = 0; x < width; ++x) {
            sum += raster.shares(state)[x];
            REQUIRE(sum >= upTo(x) - 1e-3);
            REQUIRE(sum <= upTo(x + 2) + 1e-3);
        }
        CHECK(sum == Catch::Approx(upTo(width)));
    }
}

TEST_CASE("a wide view reads in proportion to its pixels") {
    RandomRow row(3, 200'000);
    struct Counting : RowRaster {
        using RowRaster::RowRaster;
        int parts = 0;
        bool takes(const RowSummary& part) { return ++parts, RowRaster::takes(part); }
        void visit(const Stretch& stretch) { ++parts, RowRaster::visit(stretch); }
    };
    const TimeRange whole{row.plain.front().range.begin, row.plain.back().range.end};
    Counting raster(whole, 100, 8);
    row.reader().walk(whole, raster);
    CHECK(raster.parts < 2500);
}

TEST_CASE("the slice at, after and before a time are those of the plain list") {
    RandomRow row(4, 40'000);
    const auto beginOf = [](const std::optional<Stretch>& stretch) {
        return stretch ? stretch->range.begin : Timestamp::min();
    };
    for (int round = 0; round < 60; ++round) {
        const Timestamp time = round % 2 ? row.anyTime() : row.plain[row.random() % row.plain.size()].range.begin;
        const RowState state = round % 3 ? RowState::Trap : RowState::User;
        std::optional<Stretch> at;
        std::optional<Stretch> after;
        std::optional<Stretch> before;
        for (const Stretch& stretch : row.plain) {
            if (stretch.range.begin <= time)
                at = stretch;
            if (stretch.value.state == state && stretch.range.begin < time)
                before = stretch;
            if (stretch.value.state == state && stretch.range.begin > time && !after)
                after = stretch;
        }
        REQUIRE(row.reader().at(time).value().range == at.value().range);
        REQUIRE(beginOf(row.reader().after(time, stateBit(state))) == beginOf(after));
        REQUIRE(beginOf(row.reader().before(time, stateBit(state))) == beginOf(before));
    }
}

TEST_CASE("a thread's row is whole after its life has ended, also if it goes on after all") {
    const ScratchFolder folder;
    RecordFile file{Cache(folder.path()).create().file};
    RowTable table;
    const int changesPerLife = GENERATE(1, 64, 1024, 1100, 20'000);
    Journal journal;
    std::vector<Stretch> expected;
    Timestamp time;
    for (int change = 0; change < 3 * (changesPerLife + 1); ++change, time += Duration(5)) {
        const int turn = change % (changesPerLife + 1);
        const RowState state = turn == changesPerLife ? RowState::Absent : turn % 2 ? RowState::User : RowState::Trap;
        journal.threadChanges.push_back({ThreadId{2}, {}, {state}, {time, time}});
        expected.push_back({{time, time + Duration(5)}, {state}});
    }
    table.add(file, journal);
    table.finish(file);
    file.flush();
    file.refresh();

    std::vector<Stretch> found;
    table.read(file, RowKey::of(ThreadId{2}), time).forEach({Timestamp(), time}, [&](const Stretch& stretch) {
        found.push_back(stretch);
    });
    CHECK(std::ranges::equal(found, expected, [](const Stretch& one, const Stretch& other) {
        return one.range == other.range && one.value == other.value;
    }));
    CHECK(table.read(file, RowKey::of(ThreadId{1}), time).isEmpty());
}

TEST_CASE("a rare state shows in a picture of the whole trace") {
    ScriptedTrace script;
    script.at(0)
        .switchTo(0, 5, 0)
        .at(500'000'000)
        .switchTo(5, 0, 2)
        .at(500'000'001)
        .switchTo(0, 5, 0)
        .at(1'000'000'000)
        .switchTo(5, 0);
    OpenedTrace trace(script);
    const TimelineQuery query{{RowKey::of(trace.thread(5, 0).id)}, trace.status().read.value(), 101};
    const RowPicture picture = trace.ask<TimelinePicture>(requestTimeline, query).rows.at(0);
    REQUIRE(picture.layers.size() == 2);
    CHECK(picture.layers[0].shares[0] == 255);
    CHECK(picture.layers[1].state == RowState::Blocked);
    CHECK(picture.layers[1].shares[49] == 0);
    CHECK(picture.layers[1].shares[50] == 1);
}

TEST_CASE("a recording's rows show what a replay's state does") {
    OpenedTrace trace({.paths = {recordedTrace("known")}});
    const TimeRange whole = trace.status().read.value();
    int running = 0;
    for (Timestamp time = whole.begin; time < whole.end; time += whole.length() / 25) {
        for (const CpuState& cpu : trace.snapshot(toNs(time)).cpus) {
            if (cpu.tid == 0 || cpu.stack.back().mode != Mode::Syscall)
                continue;
            ++running;
            CHECK(
                trace.ask<std::optional<Slice>>(requestSlice, RowKey::of(cpu.id), time, SliceStep::At).value().thread ==
                cpu.thread);
            CHECK(trace.ask<std::optional<Slice>>(requestSlice, RowKey::of(cpu.thread), time, SliceStep::At)
                      .value()
                      .label == cpu.stack.back().name);
        }
    }
    CHECK(running > 5);
}

TEST_CASE("arrows show a thread's wake-ups in both directions, and a CPU's handovers") {
    ScriptedTrace script;
    script.at(0)
        .switchTo(5, 6)
        .at(100)
        .wake("sched_waking", 5)
        .at(200)
        .switchTo(6, 0)
        .at(300)
        .switchTo(0, 5, 0)
        .at(400)
        .wake("sched_waking", 6);
    OpenedTrace trace(script);
    const ThreadId five = trace.thread(5, 0).id;
    const ThreadId six = trace.thread(6, 0).id;
    const auto arrows =
        trace.ask<Arrows>(requestArrows, ArrowQuery{trace.status().read.value(), 400, five, {makeCpuId({}, 0)}});
    REQUIRE(arrows.wakeups.size() == 2);
    CHECK(arrows.wakeups[0].waker == six);
    CHECK(arrows.wakeups[1].woken == six);
    REQUIRE(arrows.handovers.size() == 1);
    CHECK(arrows.handovers[0].from == six);
    CHECK(arrows.handovers[0].left == timestampFromNs(200));
    CHECK(arrows.handovers[0].arrived == timestampFromNs(300));
}
