#pragma once

#include "core/filter/subject_values.hpp"

namespace weft {

/// Tells the position and the thread of an event in a block, without the merge and the state machine. It is quickest
/// when it is asked in time order. The index is complete, and outlives it.
class EventLocator {
public:
    struct Place {
        StreamId stream{};
        std::uint32_t block = 0;
        /// The event's number among those of its block.
        std::uint32_t event = 0;
        Timestamp time;
    };

    struct Owner {
        ThreadId id = ThreadId::None;
        Tid tid = unknownTid;
        NameId name = NameId::None;
        Mode mode = Mode::Unknown;
        /// Less than Comm where only a replay can tell whether the event comes before a change or after it.
        Knowledge knowledge = Knowledge::Comm;
    };

    explicit EventLocator(const Index& index);

    Position positionOf(const Place& place);

    /// False where events name their own CPUs, so that a CPU's events cannot be counted by their streams.
    bool knowsOwners(StreamId stream) const { return streams_[raw(stream)].cpu != CpuId::None; }
    /// Without its mode, which costs more.
    Owner ownerOf(const Place& place);
    Mode modeOf(const Place& place);

    // The owner of each event in the block, or of the thread's in the range, is among these.
    std::vector<PossibleThread> possibleThreadsIn(StreamId stream, std::uint32_t block);
    std::vector<PossibleThread> possibleThreadsFor(ThreadId thread, TimeRange range) const;

private:
    struct Stream {
        CpuId cpu = CpuId::None;
        /// The other streams of its CPU.
        std::vector<StreamId> siblings;
        /// By block, and once more for the end.
        std::vector<std::uint64_t> eventsBefore;

        // The block that was last counted in.
        std::optional<std::size_t> block;
        std::vector<Timestamp> times;
        std::size_t counted = 0;

        // The turns that were last looked in.
        std::vector<EventThreadTable::Turn> turns;
        std::uint64_t turnsEnd = 0;
        std::size_t turn = 0;

        // The modes that were last looked in.
        EventModeTable::Chunk modes;
        std::optional<std::uint64_t> modesNumber;
    };

    /// The events of `other` that the merge puts before `place`.
    std::uint64_t countBefore(StreamId other, const Place& place);
    /// The event's number among those of its CPU.
    std::uint64_t numberOnCpu(const Place& place);
    ThreadId threadAt(Stream& stream, std::uint64_t eventOfCpu);

    const Index* index_;
    std::vector<Stream> streams_;
    Block block_;
};

} // namespace weft
