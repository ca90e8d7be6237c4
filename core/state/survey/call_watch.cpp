#include "core/state/survey/call_watch.hpp"

namespace weft {

namespace {

constexpr std::size_t mostStuck = 2;

} // namespace

void CallWatch::addSleep(Tid thread, Mode mode, bool madeCalls) {
    if (mode == Mode::Syscall && !madeCalls && stuck_.size() < mostStuck && std::ranges::count(stuck_, thread) == 0)
        stuck_.push_back(thread);
    if (mode == Mode::Syscall)
        ++sleepsInCalls_;
    else if (mode == Mode::User && !std::exchange(sleptOutside_, true))
        ++silencesWithSleeps_;
}

bool CallWatch::seesAllCalls() const {
    // A page fault can sleep too, on a network's file or with userfaultfd, but seldom does.
    constexpr std::uint64_t fewest = 3;
    constexpr std::uint64_t sleepsPerException = 50;
    return silencesWithSleeps_ < fewest || silencesWithSleeps_ * sleepsPerException < sleepsInCalls_;
}

bool CallWatch::isPaused(std::size_t stuck) const {
    constexpr std::uint64_t fewestSwitches = 8;
    return (sleptOutside_ || stuck_.size() >= stuck) && switches_ >= fewestSwitches;
}

void CallWatch::endSilence(Moment at, Since since) {
    // A trace of all calls begins with the one that starts the tracer.
    if (isPaused(std::exchange(hasCalls_, true) ? mostStuck : 0) || (beginningIsTaken_ && pauses_.empty()))
        pauses_.emplace_back(PauseEdge{afterLastCall_, true, since(afterLastCall_.time)}, at);
    sleptOutside_ = false;
    stuck_.clear();
}

std::vector<CallWatch::PauseEdge> CallWatch::takePauses(bool wanted, bool hasEnded, Since since) {
    std::vector<PauseEdge> edges;
    for (const auto& [begin, end] : std::exchange(pauses_, {})) {
        const bool hasBegun = std::exchange(beginningIsTaken_, false);
        if (wanted && !hasBegun)
            edges.push_back(begin);
        if (wanted || hasBegun)
            edges.push_back({end, false});
    }
    // With no call in sight, one is enough. And a trace of all calls ends with the one that stops the tracer.
    if (wanted && isPaused(hasEnded ? 0 : 1) && !std::exchange(beginningIsTaken_, true))
        edges.push_back({afterLastCall_, true, since(afterLastCall_.time)});
    return edges;
}

} // namespace weft
