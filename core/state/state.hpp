#pragma once

#include "core/state/coverage.hpp"
#include "core/state/file_table.hpp"
#include "core/state/thread.hpp"

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <map>

namespace weft {

constexpr std::uint32_t noSlot = 0xFFFFFFFF;

/// A high-resolution timer.
struct ArmedTimer {
    std::uint64_t address = 0;
    /// The latest that it should expire, on its own clock.
    Duration expiry{};
};

struct Cpu {
    using StoredAsBytes = void;

    static constexpr std::size_t softIrqVectors = 16;

    struct SoftIrq {
        /// None unless it is pending.
        NameId pending = NameId::None;
        ThreadId raiser = ThreadId::None;
    };

    struct EndedHandler {
        Timestamp end = unknownTime;
        NameId name = NameId::None;
        Mode mode = Mode::Unknown;
        WakeReason reason = WakeReason::Unknown;
    };

    /// None for a number that no event has named.
    CpuId id = CpuId::None;
    // Slots in State::threads.
    std::uint32_t current = noSlot;
    std::uint32_t standIn = noSlot;
    std::uint32_t idleTask = noSlot;
    /// The thread that has left it last, for as long as events may still come in that one's name.
    std::uint32_t leaver = noSlot;
    ThreadId leaverId = ThreadId::None;
    Timestamp left;
    CpuGap gap;
    EndedHandler lastHandler;
    /// The timer that was taken off its queue last, as one is just before it expires.
    ArmedTimer dequeuedTimer;
    /// Of the timer that runs: see Waker.
    std::optional<Duration> timerDelay;
    /// 0 if unknown.
    std::uint32_t frequencyKHz = 0;
    /// -1 unless it is known to be idle.
    std::int32_t idleLevel = -1;
    /// Of the softirq that runs.
    ThreadId raiser = ThreadId::None;
    /// Of its thread, if that switch was seen.
    Timestamp switchedIn = unknownTime;
    Activity activity;
    Timestamp activitySince;
    std::array<SoftIrq, softIrqVectors> softIrqs;

    bool switchesAreSeen() const { return !gap.missing.has(Topic::Switches); }
};

constexpr std::int64_t sectorSize = 512;

enum class DiskOperation : std::uint8_t { Read, Write, Other };

struct DiskRequest {
    using StoredAsBytes = void;

    Timestamp issued;
    std::uint64_t sector = 0;
    /// Those that are not complete yet, and all.
    std::uint64_t sectors = 0;
    std::uint64_t totalSectors = 0;
    ThreadId requester = ThreadId::None;
    DiskOperation operation = DiskOperation::Other;
    bool isPassthrough = false;
};

struct Disk {
    NameId name = NameId::None;
    /// In order of issue.
    std::vector<DiskRequest> inFlight;
    /// Inserted and not issued yet. They tell who asked, since the issue often happens in a worker.
    std::vector<DiskRequest> queued;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(name, inFlight, queued);
    }
};

struct UserCall {
    using StoredAsBytes = void;

    std::uint64_t address = 0;
    Timestamp entered;
    Duration inCallees{};
    NameId name = NameId::None;
};

struct UserCallStack {
    /// Deeper calls have no row in the timeline.
    static constexpr std::size_t shownDepth = 256;
    /// It bounds the state where exits are missing. Deeper calls are only known as the callees of the last.
    static constexpr std::size_t maxDepth = 16384;

    std::vector<UserCall> calls;
    std::uint64_t hiddenCalls = 0;
    Timestamp hiddenSince;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(calls, hiddenCalls, hiddenSince);
    }
};

/// A program or library in a process's memory.
struct Mapping {
    using StoredAsBytes = void;

    std::uint64_t begin = 0;
    std::uint64_t size = 0;
    /// What to subtract from an address to get the one in the file's symbols.
    std::uint64_t bias = 0;
    NameId path = NameId::None;
};

struct Host {
    Coverage coverage;
    /// By number.
    std::vector<Cpu> cpus;
    /// For events that name no CPU.
    Cpu nowhere;
    std::map<std::uint32_t, Disk> disks;
    /// By the kernel's address, while a state dump runs.
    std::map<std::uint64_t, FileTableId> dumpedTables;
    /// Expiries by the timer's address.
    std::map<std::uint64_t, Duration> timers;
    /// By process.
    std::map<Tid, std::vector<Mapping>> mappings;

    /// Slots by TID, and for threads in containers by namespace and TID there. State::reindex() restores them.
    absl::flat_hash_map<Tid, std::uint32_t> slotByTid;
    absl::flat_hash_map<std::pair<std::uint32_t, Tid>, std::uint32_t> slotByLocalTid;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(coverage, cpus, nowhere, disks, dumpedTables, timers, mappings);
    }
};

/// Everything that is known of the traced machines at one moment. It is a plain value: a copy is a checkpoint.
struct State {
    /// By HostId. Hosts share nothing but the numbering of threads.
    std::vector<Host> hosts;
    /// The living; a dead thread's slot is used again. A deque, so that references survive a birth.
    std::deque<Thread> threads;
    std::vector<std::uint32_t> freeSlots;
    std::map<FileTableId, SharedFiles> fileTables;
    std::map<ThreadId, UserCallStack> userCalls;
    std::uint32_t threadsSeen = 0;
    std::uint32_t fileTablesMade = 0;

    const Thread* find(ThreadId id) const;
    const Cpu* find(CpuId id) const;
    /// The thread that is known to run there.
    const Thread* runningOn(const Cpu& cpu) const;
    const FileTable* filesOf(const Thread& thread) const;

    void index(const Thread& thread);
    void unindex(const Thread& thread);
    void reindex();
};

} // namespace weft
