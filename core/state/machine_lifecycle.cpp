#include "core/state/machine.hpp"

namespace weft {

namespace {

constexpr Tid kernelThreadDaemon = 2;

} // namespace

void Machine::apply(const Fork& fork) {
    Thread& parent = current();
    if (fork.child.tid <= 0 || fork.child.tid == parent.tid)
        return;
    if (Thread* earlier = find(fork.child.tid))
        retire(*earlier);

    const Frame* call = parent.syscall();
    const CallArguments arguments =
        parent.call.effect == FileEffect::Spawn ? std::exchange(parent.call, {}) : CallArguments();
    const bool byDaemon = parent.tid == kernelThreadDaemon && names_->text(parent.name) == "kthreadd";
    Thread& child =
        create(fork.child.tid, byDaemon || parent.kind == ThreadKind::Idle ? ThreadKind::Kernel : parent.kind);
    child.birth = child.tidSince = now_;
    child.watched = true;
    child.name = parent.name;
    child.brand = parent.brand;
    child.callNumbers = parent.callNumbers;
    child.priority = parent.priority;
    child.creatorPid = parent.pid;
    child.creatorPpid = parent.ppid;
    child.call.sharesFiles = arguments.sharesFiles;

    Mention mention = fork.child;
    if (mention.pid == unknownTid && arguments.makesThread)
        mention.pid = *arguments.makesThread ? parent.pid : child.tid;
    const bool isThread = mention.pid != unknownTid && mention.pid != child.tid;
    if (arguments.sharesFiles.value_or(isThread)) {
        filesOf(parent);
        shareFiles(child, parent.files);
    } else if (const FileTable* files = state_.filesOf(parent)) {
        copyFiles(child, *files);
    }
    learn(child, mention);

    LocalIds ids = fork.childIds;
    ids.vpid = isThread ? parent.vpid : ids.vtid;
    learnLocalIds(child, ids);
    if (const auto mapped = host_->mappings.find(parent.pid); mapped != host_->mappings.end() && child.pid == child.tid)
        host_->mappings[child.pid] = mapped->second;
    noteIdentity(child);

    // The child starts inside its parent's call, and returns from it too.
    if (call) {
        child.frames[0].mode = parent.frames[0].mode;
        push(child, {.mode = Mode::Syscall, .name = call->name, .entryTime = now_, .entryEvent = call->entryEvent});
    }
    if (follows(child) && coverage().reach != Reach::OwnEvents)
        setStatus(child, Status::Forked);
    child.waker = currentWaker(Mode::Unknown);
    // The fork puts it on a run queue before it returns, whether or not an event says so.
    if (!coverage().has(Subtopic::FirstWakeups)) {
        makeRunnable(child);
        // It is not known just when, so its first wait is no latency.
        child.woken = false;
    }
}

bool Machine::mayHaveExecedInto(const Thread& thread, Tid tid) {
    const Thread* leader = find(tid);
    if (!leader || !leader->exited || !thread.isRunning())
        return false;
    const Frame* call = thread.syscall();
    return thread.pid == unknownTid ? call && names_->text(call->name).starts_with("execve") : thread.pid == tid;
}

void Machine::takeOverTid(Thread& thread, Tid tid) {
    const Tid localPid = thread.vpid;
    if (Thread* leader = find(tid))
        retire(*leader);
    state_.unindex(thread);
    thread.tid = thread.pid = tid;
    thread.vtid = localPid;
    thread.tidSince = now_;
    state_.index(thread);
    noteIdentity(thread);
}

void Machine::changeTid(Tid oldTid, Tid tid) {
    if (Thread* caller = tid > 0 && tid != oldTid ? find(oldTid) : nullptr)
        takeOverTid(*caller, tid);
}

void Machine::exec(NameId name) {
    Thread& thread = current();
    if (!thread.isKnown() || thread.kind == ThreadKind::Idle)
        return;
    learn(thread, {.name = name, .pid = thread.tid});
    learnKind(thread, ThreadKind::User);
    thread.brand = NameId::None;
    thread.callNumbers = CallNumbers::Unknown;
    dropUserCalls(thread.id);
    host_->mappings.erase(thread.tid);

    copyFiles(thread, filesOf(thread));
    filesOf(thread).exec();
}

void Machine::exitThread() {
    Thread& thread = current();
    if (!thread.isKnown() || thread.kind == ThreadKind::Idle)
        return;
    thread.exited = true;
    dropUserCalls(thread.id);
    if (thread.isRunning()) {
        setStatus(thread, Status::Exiting);
    } else {
        // No last switch will follow.
        noteLeaver(thread);
        die(thread, true);
    }
}

void Machine::freeThread(Tid tid) {
    // A free comes late, so its TID may belong to a new thread by now.
    Thread* thread = find(tid);
    const bool mayHaveExitedUnseen =
        thread && thread->status == Status::Unknown && !thread->watched && !cpuRunning(*thread);
    if (!thread || !(thread->exited || mayHaveExitedUnseen))
        return;
    thread->freed = true;
    if (thread->status == Status::Zombie || thread->status == Status::Unknown)
        retire(*thread);
}

void Machine::die(Thread& thread, bool reaped) {
    thread.exited = true;
    thread.death = now_;
    noteIdentity(thread);
    unwind(thread, 1);
    releaseFiles(thread);
    // Only a process's first thread waits to be reaped, and only a free would tell when it is.
    const bool lingers = thread.pid == unknownTid || thread.pid == thread.tid;
    if (lingers && seesFrees() && !reaped && !thread.freed)
        setStatus(thread, Status::Zombie);
    else
        retire(thread);
}

void Machine::retire(Thread& thread) {
    if (Cpu* cpu = cpuRunning(thread))
        vacate(*cpu);
    if (thread.death == unknownTime) {
        thread.death = now_;
        noteIdentity(thread);
    }
    releaseFiles(thread);
    dropUserCalls(thread.id);
    if (thread.pid == thread.tid)
        host_->mappings.erase(thread.pid);
    state_.unindex(thread);
    settle(thread);
    thread.status = Status::Zombie;
    thread.alive = false;
    show(thread);
    state_.freeSlots.push_back(thread.slot);
}

} // namespace weft
