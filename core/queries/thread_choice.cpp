#include "core/queries/thread_choice.hpp"

#include "core/scheduler/job.hpp"
#include "core/wording/titles.hpp"

namespace weft {

namespace {

enum class Fit : std::uint8_t { None, AtOtherTimes, Well };

Fit fitOf(const Index& index, const ThreadRecord& record, const ThreadChoice& choice, TimeRange range) {
    const Identity& thread = record.identity;
    if (!choice.host.empty() && choice.host != index.bindings.hostNames()[raw(thread.host)])
        return Fit::None;
    if (choice.tid && choice.tid != thread.tid && choice.tid != record.firstTid)
        return Fit::None;
    // A thread whose process is not told stands for one of its own, as it does in the table of processes.
    if (choice.pid && choice.pid != known(thread.pid).value_or(thread.tid))
        return Fit::None;
    const auto isAsked = [&](NameId id) {
        const std::string_view name = index.names.text(id);
        return name == choice.comm || name == std::string_view(choice.comm).substr(0, longestThreadName);
    };
    if (!choice.comm.empty() && !isAsked(thread.name))
        return std::ranges::any_of(record.names, isAsked, &std::pair<Timestamp, NameId>::second) ? Fit::AtOtherTimes
                                                                                                 : Fit::None;
    const bool hasTid = !choice.tid || choice.tid == record.tidAt(range.begin) || choice.tid == record.tidAt(range.end);
    return hasTid ? Fit::Well : Fit::AtOtherTimes;
}

std::vector<ChosenThread> choose(const Index& index, const ThreadChoice& choice, TimeRange range) {
    std::vector<ChosenThread> well;
    std::vector<ChosenThread> all;
    for (const ThreadRecord& record : index.tables.threads.records()) {
        const Fit fit = fitOf(index, record, choice, range);
        if (fit == Fit::None)
            continue;
        const Identity& thread = record.identity;
        const TimeRange life{record.firstSeen, known(thread.death).value_or(index.range.end)};
        const Timestamp born = known(thread.birth).value_or(index.range.begin);
        all.push_back({thread.id, threadTitle(index, thread.id, Timestamp::max()),
                       index.bindings.hostNames()[raw(thread.host)], life,
                       born <= range.end && life.end >= range.begin});
        if (fit == Fit::Well)
            well.push_back(all.back());
    }
    return std::ranges::any_of(well, &ChosenThread::livesInRange) ? well : all;
}

} // namespace

Ticket requestChosenThreads(Scheduler& scheduler, ThreadChoice choice, TimeRange range,
                            Receiver<std::vector<ChosenThread>> receive) {
    return submitQuery(
        scheduler, Priority::Normal, std::move(receive),
        [choice = std::move(choice), range](const Chunk& chunk) { return choose(chunk.index(), choice, range); });
}

Ticket requestHostNames(Scheduler& scheduler, Receiver<std::vector<std::string>> receive) {
    return submitQuery(scheduler, Priority::Normal, std::move(receive),
                       [](const Chunk& chunk) { return chunk.index().bindings.hostNames(); });
}

} // namespace weft
