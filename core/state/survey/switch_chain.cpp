#include "core/state/survey/switch_chain.hpp"

#include <absl/container/flat_hash_map.h>

namespace weft {

namespace {

using Link = SwitchChain::Link;
using Chains = std::span<SwitchChain* const>;

/// Fewer signs of missing switches than this may be as many small losses.
constexpr std::size_t signsOfFilter = 3;

template <class Test>
bool anyLink(Chains chains, Test test) {
    return std::ranges::any_of(chains, [&](SwitchChain* chain) { return std::ranges::any_of(chain->links, test); });
}

template <class Visit>
void forEachLink(Chains chains, Visit visit) {
    for (SwitchChain* chain : chains)
        std::ranges::for_each(chain->links, visit);
}

Position positionOf(const Link& link) {
    return link.at.position;
}

} // namespace

Link& SwitchChain::add(Moment at, Tid from, Tid to, bool madeCalls) {
    Link& link = links.emplace_back(std::exchange(open, {.since = at.next(), .expected = to}));
    link.at = at;
    link.from = from;
    link.to = to;
    link.isBroken |= (link.expected != unknownTid && link.expected != from) || (from == 0 && madeCalls);
    return link;
}

Link* SwitchChain::across(Position after, Position before) {
    const auto found = std::ranges::upper_bound(links, after, {}, positionOf);
    return found == links.end() ? &open : found->at.position >= before ? &*found : nullptr;
}

void SwitchChain::dropBefore(Position position) {
    links.erase(links.begin(), std::ranges::lower_bound(links, position, {}, positionOf));
}

void excuseExecs(Chains chains) {
    if (!anyLink(chains, [](const Link& link) { return link.isBroken; }))
        return;
    absl::flat_hash_map<Tid, Position> deaths;
    forEachLink(chains, [&](const Link& link) {
        if (link.dies)
            if (const auto [death, isNew] = deaths.try_emplace(link.from, link.at.position); !isNew)
                death->second = std::min(death->second, link.at.position);
    });
    // The leader has died by then under either TID, or does so later under that of the caller.
    forEachLink(chains, [&](Link& link) {
        if (!link.isBroken || link.isSettled || link.expected <= 0 || link.from == 0)
            return;
        const auto leader = deaths.find(link.from);
        const bool diesUnderCallersTid = deaths.contains(link.expected) && !anyLink(chains, [&](const Link& later) {
                                             return later.to == link.expected && later.at.position >= link.at.position;
                                         });
        link.isBroken = !diesUnderCallersTid && (leader == deaths.end() || leader->second > link.at.position);
    });
}

void TaskFilter::judge(const Evidence& evidence) {
    std::size_t breaks = 0;
    std::size_t links = 0;
    for (const SwitchChain* chain : evidence.chains) {
        breaks += std::ranges::count_if(chain->links, &Link::isBroken) + (chain->open.isBroken ? 1 : 0);
        links += chain->links.size();
    }
    const std::size_t unseenRuns = evidence.unseenRuns.size() < signsOfFilter ? 0 : evidence.unseenRuns.size();

    // A filter stays for as long as nothing speaks against it.
    const std::size_t signs = breaks + unseenRuns;
    const bool mayBeOwnEvents = breaks > 0 || reach_ == Reach::OwnEvents;
    const bool staysOwnEvents = reach_ == Reach::OwnEvents && followsOwnEvents(evidence);
    if (!staysOwnEvents && (signs > 0 || reach_ == Reach::SomeThreads) && followsSomeThreads(evidence, signs)) {
        reach_ = Reach::SomeThreads;
    } else if (staysOwnEvents || (mayBeOwnEvents && followsOwnEvents(evidence))) {
        reach_ = Reach::OwnEvents;
    } else if (breaks >= signsOfFilter && 2 * breaks > links) {
        // Some other filter, such as one on the incoming thread alone, which leaves no thread whole.
        reach_ = Reach::SomeThreads;
        followed_.clear();
    } else {
        reach_ = followsOneThread(evidence) ? Reach::SomeThreads : Reach::AllThreads;
    }
}

/// Then each break comes after a switch to a thread that is never seen to leave.
bool TaskFilter::followsOwnEvents(const Evidence& evidence) {
    absl::flat_hash_set<Tid> leavers;
    forEachLink(evidence.chains, [&](const Link& link) { leavers.insert(link.from); });
    if (leavers.contains(0) || anyLink(evidence.chains, [](const Link& link) { return link.mixesThreads; }) ||
        std::ranges::any_of(evidence.chains, [](const SwitchChain* chain) { return chain->open.mixesThreads; }))
        return false;
    // One that is tracked from some moment on has been switched to before that, and so have few others.
    std::size_t explained = 0;
    std::size_t unexplained = 0;
    forEachLink(evidence.chains, [&](const Link& link) {
        if (link.isBroken)
            ++(leavers.contains(link.expected) ? unexplained : explained);
    });
    if (unexplained > explained)
        return false;
    if (!leavers.empty())
        followed_ = std::move(leavers);
    return true;
}

/// Then the threads around a break are outsiders, as the idle task is, and no switch goes from one to another.
bool TaskFilter::followsSomeThreads(const Evidence& evidence, std::size_t signs) {
    absl::flat_hash_set<Tid> outsiders(evidence.unseenRuns.begin(), evidence.unseenRuns.end());
    outsiders.insert(0);
    forEachLink(evidence.chains, [&](const Link& link) {
        if (link.isBroken)
            outsiders.insert({link.expected, link.from});
    });
    // Calls after a switch to the idle task, and no other sign: that is what a tracked thread's return looks like.
    if (outsiders.size() == 1 && signs > 0 &&
        !anyLink(evidence.chains, [](const Link& link) { return link.from == 0; }))
        return false;
    if (anyLink(evidence.chains,
                [&](const Link& link) { return outsiders.contains(link.from) && outsiders.contains(link.to); }))
        return false;

    // Without new signs, only those stay followed that were: an unfiltered trace would fit any other choice.
    const bool wasFiltered = reach_ == Reach::SomeThreads;
    absl::flat_hash_set<Tid> followed;
    forEachLink(evidence.chains, [&](const Link& link) {
        for (const auto& [one, other] : {std::pair(link.from, link.to), std::pair(link.to, link.from)})
            if (outsiders.contains(other) || (wasFiltered && followed_.contains(one) && !outsiders.contains(one)))
                followed.insert(one);
    });
    const auto& partners = signs == 0 ? followed_ : followed;
    if (signs < signsOfFilter && anyLink(evidence.chains, [&](const Link& link) {
            return !partners.contains(link.from) && !partners.contains(link.to);
        }))
        return false;
    if (!followed.empty())
        followed_ = std::move(followed);
    return true;
}

/// A thread that only ever trades places with the idle task leaves a whole chain. But no machine has just one thread.
bool TaskFilter::followsOneThread(const Evidence& evidence) {
    constexpr std::size_t fewestSwitches = 16;
    std::size_t switches = 0;
    const Link* any = nullptr;
    for (const SwitchChain* chain : evidence.chains) {
        switches += chain->links.size();
        any = chain->links.empty() ? any : &chain->links.front();
    }
    if (!evidence.mayFollowOneThread || switches < fewestSwitches)
        return false;
    for (const Tid tid : {any->from, any->to}) {
        if (tid != 0 &&
            !anyLink(evidence.chains, [&](const Link& link) { return link.from != tid && link.to != tid; })) {
            followed_ = {tid};
            return true;
        }
    }
    return false;
}

} // namespace weft
