#include "core/search/event_locator.hpp"

#include <absl/container/flat_hash_set.h>

namespace weft {

namespace {

/// By HostId: whether each event happened on the CPU that its block names.
std::vector<bool> hostsWithPlainCpus(const Index& index) {
    std::vector<bool> plain(index.bindings.hostNames().size(), true);
    std::size_t type = 0;
    for (std::size_t trace = 0; trace < index.store.traces().size(); ++trace) {
        const StoredTrace& stored = *index.store.traces()[trace];
        bool isPlain = true;
        for (const std::size_t end = type + stored.description.types.size(); type < end; ++type) {
            const Binding& binding = index.bindings.of(idAt<TypeId>(type));
            isPlain &= index.tables.typeCounts[type] == 0 || !(binding.placeless || binding.has(Role::OwnCpu));
        }
        for (const StoredStream& stream : stored.streams)
            for (const StoredBlock& block : stream.blocks)
                isPlain &= block.summary.cpu == stream.blocks.front().summary.cpu;
        if (!isPlain)
            plain[raw(index.bindings.hostOfTrace(trace))] = false;
    }
    return plain;
}

} // namespace

EventLocator::EventLocator(const Index& index) : index_(&index), streams_(index.store.streams().size()) {
    const std::vector<bool> plain = hostsWithPlainCpus(index);
    std::map<CpuId, std::vector<StreamId>> streamsByCpu;
    for (std::size_t number = 0; number < streams_.size(); ++number) {
        const auto id = idAt<StreamId>(number);
        const std::vector<StoredBlock>& blocks = index.store.stream(id).stored->blocks;
        Stream& stream = streams_[number];
        stream.eventsBefore.push_back(0);
        for (const StoredBlock& block : blocks)
            stream.eventsBefore.push_back(stream.eventsBefore.back() + block.summary.events);

        const HostId host = index.bindings.of(id).host;
        const std::int64_t cpu = stream.eventsBefore.back() == 0 ? -1 : blocks.front().summary.cpu;
        if (plain[raw(host)] && cpu >= 0 && cpu < maxCpus) {
            stream.cpu = makeCpuId(host, static_cast<std::uint32_t>(cpu));
            streamsByCpu[stream.cpu].push_back(id);
        }
    }
    for (const auto& [cpu, ids] : streamsByCpu) {
        for (const StreamId id : ids) {
            streams_[raw(id)].siblings = ids;
            std::erase(streams_[raw(id)].siblings, id);
        }
    }
}

std::uint64_t EventLocator::countBefore(StreamId other, const Place& place) {
    Stream& stream = streams_[raw(other)];
    if (other == place.stream)
        return stream.eventsBefore[place.block] + place.event;
    const auto isBefore = [&](Timestamp time) { return other < place.stream ? time <= place.time : time < place.time; };

    const std::vector<StoredBlock>& blocks = index_->store.stream(other).stored->blocks;
    const auto isCut = [&](std::size_t block) {
        return isBefore(blocks[block].summary.range.begin) && !isBefore(blocks[block].summary.range.end);
    };
    if (!stream.block || !isCut(*stream.block)) {
        const auto endOf = [](const StoredBlock& block) { return block.summary.range.end; };
        const auto block =
            static_cast<std::size_t>(std::ranges::partition_point(blocks, isBefore, endOf) - blocks.begin());
        if (block == blocks.size() || !isCut(block))
            return stream.eventsBefore[block];
        block_.open(*index_->store.stream(other).trace, blocks[block]);
        stream.times.clear();
        for (const Block::Item& item : block_.items())
            if (block_.runs()[item.run].code >= firstEventCode)
                stream.times.push_back(item.time);
        stream.block = block;
        stream.counted = 0;
    }
    if (stream.counted > 0 && !isBefore(stream.times[stream.counted - 1]))
        stream.counted = 0;
    while (stream.counted < stream.times.size() && isBefore(stream.times[stream.counted]))
        ++stream.counted;
    return stream.eventsBefore[*stream.block] + stream.counted;
}

Position EventLocator::positionOf(const Place& place) {
    std::uint64_t events = 0;
    for (std::size_t other = 0; other < streams_.size(); ++other)
        events += countBefore(idAt<StreamId>(other), place);
    return Position{events};
}

ThreadId EventLocator::threadAt(Stream& stream, std::uint64_t eventOfCpu) {
    if (eventOfCpu >= stream.turnsEnd || eventOfCpu < stream.turns[stream.turn].first) {
        std::tie(stream.turns, stream.turnsEnd) =
            index_->tables.eventThreads.turnsAround(*index_->file, stream.cpu, eventOfCpu);
        stream.turn = 0;
    }
    while (stream.turn + 1 < stream.turns.size() && stream.turns[stream.turn + 1].first <= eventOfCpu)
        ++stream.turn;
    return stream.turns[stream.turn].thread;
}

inline std::uint64_t EventLocator::numberOnCpu(const Place& place) {
    const Stream& stream = streams_[raw(place.stream)];
    std::uint64_t number = stream.eventsBefore[place.block] + place.event;
    for (const StreamId sibling : stream.siblings)
        number += countBefore(sibling, place);
    return number;
}

std::vector<PossibleThread> EventLocator::possibleThreadsIn(StreamId id, std::uint32_t block) {
    Stream& stream = streams_[raw(id)];
    const BlockSummary& summary = index_->store.stream(id).stored->blocks[block].summary;
    std::uint64_t event = numberOnCpu({id, block, 0, summary.range.begin});
    const std::uint64_t last = numberOnCpu({id, block, summary.events - 1, summary.range.end});
    absl::flat_hash_set<ThreadId> seen;
    std::vector<PossibleThread> possibleThreads;
    while (event <= last) {
        if (const ThreadId thread = threadAt(stream, event); seen.insert(thread).second)
            std::ranges::copy(possibleThreadsFor(thread, summary.range), std::back_inserter(possibleThreads));
        const bool isLastTurn = stream.turn + 1 == stream.turns.size();
        event = std::max(event + 1, isLastTurn ? stream.turnsEnd : stream.turns[stream.turn + 1].first);
    }
    return possibleThreads;
}

std::vector<PossibleThread> EventLocator::possibleThreadsFor(ThreadId thread, TimeRange range) const {
    if (thread == ThreadId::None)
        return {PossibleThread()};
    const ThreadRecord& record = index_->tables.threads[thread];
    std::vector<PossibleThread> possibleThreads;
    const auto add = [&](std::optional<NameId> name) {
        possibleThreads.push_back({thread, record.identity.tid, name});
        if (record.firstTid != record.identity.tid)
            possibleThreads.push_back({thread, record.firstTid, name});
    };
    add(record.nameAt(range.begin - Duration(1)));
    for (auto change = std::ranges::lower_bound(record.names, range.begin, {}, &std::pair<Timestamp, NameId>::first);
         change != record.names.end() && change->first <= range.end; ++change)
        add(record.hadPassingName ? std::nullopt : std::optional(change->second));
    return possibleThreads;
}

Mode EventLocator::modeOf(const Place& place) {
    Stream& stream = streams_[raw(place.stream)];
    const std::uint64_t event = numberOnCpu(place);
    if (const std::uint64_t number = event / EventModeTable::chunkSize; stream.modesNumber != number) {
        index_->tables.eventModes.read(*index_->file, stream.cpu, event, stream.modes);
        stream.modesNumber = number;
    }
    return stream.modes.at(event);
}

EventLocator::Owner EventLocator::ownerOf(const Place& place) {
    Owner owner{.id = threadAt(streams_[raw(place.stream)], numberOnCpu(place))};
    if (owner.id == ThreadId::None)
        return owner;

    const ThreadRecord& record = index_->tables.threads[owner.id];
    owner.tid = record.identity.tid;
    if (record.firstTid != owner.tid && place.time <= record.identity.tidSince) {
        owner.knowledge = Knowledge::Time;
    } else if (!record.names.empty() && record.names.back().first < place.time) {
        owner.name = record.names.back().second;
    } else {
        owner.name = record.nameAt(place.time);
        if (std::ranges::binary_search(record.names, place.time, {}, &std::pair<Timestamp, NameId>::first))
            owner.knowledge = Knowledge::Thread;
    }
    return owner;
}

} // namespace weft
