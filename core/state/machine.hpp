#pragma once

#include "core/state/actions.hpp"
#include "core/state/journal.hpp"
#include "core/state/name_table.hpp"
#include "core/state/survey/notes.hpp"

namespace weft {

/// Applies actions to a State, and notes in a Journal what changed. docs/states.md gives the rules.
///
/// at() says where and when the next actions happen. They concern that CPU's current thread unless they name one.
class Machine {
public:
    /// `names` outlives the machine.
    explicit Machine(NameTable& names) : names_(&names) {}

    const State& state() const { return state_; }
    void restore(State state) {
        state_ = std::move(state);
        now_ = Timestamp::min();
    }
    /// Null for none.
    void setJournal(Journal* journal) { journal_ = journal; }

    void at(Timestamp time, Position position, HostId host, CpuId cpu) {
        now_ = time;
        position_ = position;
        hostId_ = host;
        host_ = &state_.hosts[raw(host)];
        const std::size_t number = raw(cpu) % maxCpus;
        const bool exists = cpu != CpuId::None && number < host_->cpus.size() && host_->cpus[number].id == cpu;
        cpu_ = exists ? &host_->cpus[number] : &addCpu(cpu);
    }

    Thread& current() { return state_.threads[cpu_->current]; }
    const Cpu& cpu() const { return *cpu_; }
    Timestamp now() const { return now_; }
    Position position() const { return position_; }
    bool records(Topic topic) const { return coverage().has(topic); }
    /// Whether current() holds for an event that does not name its own thread.
    bool switchesTellThread() const { return state_.threads[cpu_->current].isRunning(); }

    // machine_threads.cpp: who is who.
    /// The CPU is found to run this thread, whatever was thought before.
    void confirmCurrent(const Mention& thread);
    /// The thread of this TID that has just left the CPU, or null. The kernel goes on in its name for some events,
    /// until the stacks are switched.
    const Thread* leaver(Tid tid) const;
    /// The event does not tell its thread, and no switches do.
    void forgetCurrent();
    /// The thread of a user-space event: the one on its CPU, else the one that its context names. Null if unknown.
    Thread* userThread(const LocalIds& ids, NameId name);
    void mention(const Mention& thread);
    void rename(const Mention& thread);
    /// The event does not say which thread.
    void rename(NameId from, NameId to);
    void brand(NameId name);
    void markKernelThread(Tid tid);
    void dumpThread(const DumpedThread& dumped);
    void learnLocalIds(Tid tid, const LocalIds& ids);

    // machine_scheduling.cpp
    void apply(const Switch& change);
    void migrate(const Mention& thread, CpuId destination);
    void waitForIo(bool waits);

    // machine_wakeups.cpp
    void apply(const Wake& wake);

    // machine_lifecycle.cpp
    void apply(const Fork& fork);
    /// The flags of the fork that follows, for tracers that give them in an event of their own.
    void prepareFork(const CallArguments& arguments) { current().call = arguments; }
    /// The caller of an exec has taken its leader's TID.
    void changeTid(Tid oldTid, Tid tid);
    void exec(NameId name);
    void exitThread();
    void freeThread(Tid tid);

    // machine_modes.cpp
    void learnCallNumbers(CallNumbers numbers) { current().callNumbers = numbers; }
    void apply(const CallEntry& entry);
    void apply(const CallExit& exit);
    void apply(const HandlerEntry& entry);
    void leaveHandler(Mode mode);
    void raiseSoftIrq(std::uint32_t vector, NameId name);
    void armTimer(const ArmedTimer& timer);
    void dequeueTimer(std::uint64_t address);
    /// `now` is on the timer's own clock.
    void enterTimer(std::uint64_t address, std::optional<Duration> now);
    void leaveTimer();
    void receivePacket();

    // machine_files.cpp
    /// For tracers that give a call's arguments in an event of their own.
    void setCallArguments(const CallArguments& arguments);
    void applyAtOnce(const CallArguments& arguments, std::int64_t result);
    void dumpFile(const DumpedFile& dumped);
    void endDump();

    // machine_resources.cpp
    void apply(const DiskEvent& event);
    void setFrequency(std::uint32_t kHz);
    void setIdleLevel(std::int32_t level);

    // machine_user_calls.cpp
    void mapBinary(const Thread& thread, const Mapping& mapping);
    void enterFunction(const Thread& thread, std::uint64_t address);
    /// `address` is 0 where the tracer leaves it out.
    void leaveFunction(const Thread& thread, std::uint64_t address);

    // machine_gaps.cpp
    /// It moves to the note's time and place.
    void apply(const Note& note);
    /// The threads within reach, where that is not all of them: sorted, and kept alive by the caller.
    void setFollowed(std::span<const HostTid> followed) { followed_ = followed; }

private:
    const Coverage& coverage() const { return host_->coverage; }

    // machine.cpp: keeping threads, CPUs and the journal in step.
    Cpu& addCpu(CpuId id);
    Thread& allocate();
    Cpu* cpuRunning(const Thread& thread);
    /// Closes the top frame's account. It comes before any change to the status or the stack.
    void settle(Thread& thread);
    void setStatus(Thread& thread, Status status);
    /// Notes the thread's activity if it has changed. It comes after any change to the status or the stack.
    void show(Thread& thread);
    void show(Cpu& cpu);
    void showRow(RowKey row, RowState state, std::uint32_t label = 0);
    void noteIdentity(const Thread& thread);
    void noteSpan(SpanKind kind, ThreadId thread, NameId name, Timestamp begin, std::int64_t value = 0,
                  NameId object = NameId::None);

    Thread* find(Tid tid);
    Thread& create(Tid tid, ThreadKind kind = ThreadKind::Unknown, bool onlyLocalIds = false);
    /// The living thread of that TID, which is new if there is none, with what the mention tells of it.
    Thread& obtain(const Mention& mention);
    void learn(Thread& thread, const Mention& mention);
    void learnPid(Thread& thread, Tid pid);
    void learnKind(Thread& thread, ThreadKind kind);
    void learnLocalIds(Thread& thread, const LocalIds& ids);
    Thread& byLocalIds(const LocalIds& ids);

    void putOnCpu(Thread& thread, bool staysInSight);
    void noteLeaver(const Thread& thread);
    /// Takes a CPU's thread off it without knowing what became of that thread.
    void vacate(Cpu& cpu);
    /// Whether the trace will show when a thread that leaves its CPU with this status runs again.
    bool seesReturn(const Thread& thread, Status status) const;
    Status statusAfter(const Thread& thread, Departure departure) const;
    Waker currentWaker(Mode context);
    Waker wakerOf(const Thread& thread, const Wake& wake);
    void makeRunnable(Thread& thread);

    /// An exec gives a thread its leader's TID some time before any event says so.
    bool mayHaveExecedInto(const Thread& thread, Tid tid);
    void takeOverTid(Thread& thread, Tid tid);
    void die(Thread& thread, bool reaped);
    void retire(Thread& thread);
    /// A thread is freed in some other one's time, which a filter may leave out.
    bool seesFrees() const { return coverage().has(Subtopic::Frees) && coverage().reach == Reach::AllThreads; }

    void push(Thread& thread, const Frame& frame);
    /// Drops the frames above the first `depth`.
    void unwind(Thread& thread, std::size_t depth);
    /// Drops the lowest frame that has one of the modes, and those above it.
    void dropFrames(Thread& thread, std::initializer_list<Mode> modes);
    void returnToUser(Thread& thread);
    void showHandler(const Cpu& cpu, const Frame& frame, bool runs);

    FileTable& filesOf(Thread& thread);
    void shareFiles(Thread& thread, FileTableId table);
    void copyFiles(Thread& thread, const FileTable& original);
    void releaseFiles(Thread& thread);
    void finishFileCall(Thread& thread, const CallArguments& call, const CallExit& exit);
    NameId resolvePath(FileTable& files, const CallArguments& call);

    void showDisk(std::uint32_t device, const Disk& disk);
    /// None for no call.
    void showCall(ThreadId thread, std::size_t depth, NameId function);
    void dropUserCalls(ThreadId thread);

    /// Whether the trace has the switches that take it off its CPUs.
    bool follows(const Thread& thread) const {
        return records(Topic::Switches) && (coverage().reach == Reach::AllThreads || isFollowed(thread));
    }
    bool isFollowed(const Thread& thread) const;
    void setCoverage(const Coverage& next);
    void setGap(const CpuGap& gap);
    /// Nothing more is known of what it does.
    void loseSightOf(Thread& thread);
    void forgetFiles(Thread& thread);
    void forgetThreads(Topics topics);
    void forgetResources(Topics topics);
    void forgetMode(Thread& thread);

    NameTable* names_;
    std::span<const HostTid> followed_;
    State state_;
    Journal* journal_ = nullptr;

    Timestamp now_;
    Position position_{};
    HostId hostId_{};
    Host* host_ = nullptr;
    Cpu* cpu_ = nullptr;
};

} // namespace weft
