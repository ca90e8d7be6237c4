#include "core/analysis/why/cause_wording.hpp"

#include "core/base/text.hpp"
#include "core/base/time_text.hpp"
#include "core/wording/titles.hpp"

#include <fmt/core.h>

#include <numeric>

namespace weft {

namespace {

/// "connect to 192.0.2.1:80", "read on /etc/passwd"
std::string callText(std::string_view call, std::string_view object) {
    if (object.empty())
        return std::string(call);
    return fmt::format("{} {} {}", call, call == "connect" ? "to" : "on", object);
}

std::string withPriority(const Participant& thread) {
    return thread.priority ? fmt::format("{} at {}", thread.title, priorityText(*thread.priority)) : thread.title;
}

std::string cpuText(CpuId cpu) {
    return cpu == CpuId::None ? "a CPU" : cpuTitle(cpu);
}

bool isInversion(const Cause& cause) {
    const std::optional<int>& asker = cause.chain.front().priority;
    if (cause.chain.size() < 2 || !cause.device.empty() || !asker || !cause.holder || !cause.holder->priority)
        return false;
    const int holder = *cause.holder->priority;
    return isRealTime(*asker) && holder > *asker && cause.thread.priority.value_or(holder) >= holder;
}

std::vector<std::pair<Reason, Duration>> sumByReason(const std::vector<Cause>& causes) {
    std::map<Reason, Duration> sums;
    for (const Cause& cause : causes)
        sums[cause.reason] += cause.duration;
    std::vector<std::pair<Reason, Duration>> reasons(sums.begin(), sums.end());
    std::ranges::stable_sort(reasons, std::greater(), &std::pair<Reason, Duration>::second);
    return reasons;
}

class Wording {
public:
    Wording(const Index& index, const CauseTotals& found) : index_(index), found_(found) {}

    Explanation explanation() const {
        const HostId host = index_.tables.threads[found_.thread].identity.host;
        Explanation result{.thread = participant(found_.thread, found_.range.begin),
                           .host = index_.bindings.hostNames()[raw(host)],
                           .range = found_.range,
                           .path = found_.path,
                           .pathIsSummary = found_.pathIsSummary};
        std::vector<std::uint32_t> ranking(found_.totals.size());
        std::iota(ranking.begin(), ranking.end(), 0);
        std::ranges::stable_sort(ranking, std::greater(),
                                 [&](std::uint32_t total) { return found_.totals[total].duration; });
        std::vector<std::uint32_t> rankOf(ranking.size());
        for (const std::uint32_t total : ranking) {
            rankOf[total] = static_cast<std::uint32_t>(result.causes.size());
            result.causes.push_back(causeOf(found_.totals[total]));
        }
        for (PathStep& step : result.path)
            step.cause = rankOf[step.cause];
        result.reasons = sumByReason(result.causes);

        if (!ranking.empty())
            result.summary = story(result, found_.totals[ranking.front()]);
        result.lacks = lacks(result, index_.notes.coverage(host, result.range));
        return result;
    }

private:
    /// A rename is only seen at the next switch, so the name at the end is the better one.
    Participant participant(ThreadId thread, Timestamp time) const {
        const ThreadRecord& record = index_.tables.threads[thread];
        const Timestamp end = found_.range.end;
        const std::int16_t priority = index_.tables.priorities.at(*index_.file, thread, time);
        const bool hasPriority = priority != unknownPriority && record.identity.kind != ThreadKind::Idle;
        return {thread, record.tidAt(end), index_.text(record.nameAt(end)), threadTitle(index_, thread, end),
                hasPriority ? std::optional<int>(priority) : std::nullopt};
    }

    Cause causeOf(const CauseTotals::Total& total) const {
        const Blame& blame = total.blame;
        const Timestamp time = total.longest.begin;
        Cause cause{.thread = participant(blame.thread, time),
                    .reason = blame.reason,
                    .duration = total.duration,
                    .count = total.count,
                    .longest = total.longest,
                    .call = index_.text(blame.call),
                    .object = index_.text(blame.object == NameId::None ? blame.device : blame.object),
                    .device = index_.text(blame.device),
                    .cpu = total.cpu,
                    .outranksHolder = blame.outranksHolder,
                    .holderCall = index_.text(blame.holderCall),
                    .isLateTimer = blame.isLateTimer,
                    .isInferred = blame.isInferred};
        if (blame.holder != ThreadId::None)
            cause.holder = participant(blame.holder, time);
        for (const Waiter& waiter : total.waiters)
            cause.chain.push_back(participant(waiter.thread, time));
        cause.chain.push_back(cause.thread);

        cause.isInversion = isInversion(cause);
        cause.sentence = sentence(cause, blame);
        return cause;
    }

    static std::string waitForCpu(const Cause& cause) {
        const std::string& who = cause.thread.title;
        if (!cause.device.empty())
            return fmt::format("{} waited for {}, which was busy with the {} handler", who, cpuText(cause.cpu),
                               cause.device);
        if (!cause.holder)
            return fmt::format("{} waited for {}", who, cpuText(cause.cpu));
        if (cause.holder->tid == 0)
            return fmt::format("{} waited for {} to come out of idle", who, cpuText(cause.cpu));
        if (cause.outranksHolder)
            return fmt::format("{} was kept off {} by {}, which has a lower priority and did not give way{}",
                               withPriority(cause.thread), cpuText(cause.cpu), withPriority(*cause.holder),
                               cause.holderCall.empty() ? "" : " in " + cause.holderCall);
        if (cause.thread.priority == defaultPriority && cause.holder->priority == defaultPriority)
            return fmt::format("{} was kept off {} by {}", who, cpuText(cause.cpu), cause.holder->title);
        return fmt::format("{} was kept off {} by {}", withPriority(cause.thread), cpuText(cause.cpu),
                           withPriority(*cause.holder));
    }

    static std::string lateTimer(const Cause& cause) {
        const std::string how = !cause.device.empty() ? fmt::format("was stuck in the {} handler", cause.device)
                                : cause.holder        ? "took no timer interrupt while it ran " + cause.holder->title
                                                      : "was silent";
        return fmt::format("{} woke late{}: {} {}", cause.thread.title, cause.call.empty() ? "" : " from " + cause.call,
                           cpuText(cause.cpu), how);
    }

    std::string sentence(const Cause& cause, const Blame& blame) const {
        const std::string& who = cause.thread.title;
        const std::string times = cause.count > 1 ? formatCount(cause.count) + " × " : "";
        const std::string call = callText(cause.call, index_.names.text(blame.object));
        const std::string where = !cause.call.empty() ? fmt::format(" in {}{}", times, call)
                                  : cause.count > 1   ? fmt::format(" {} times", formatCount(cause.count))
                                                      : "";
        const auto waitedFor = [&](std::string_view what) {
            return fmt::format("{} waited{} for {}", who, where, what);
        };
        const std::string doubt = cause.isInferred ? ", it seems" : "";
        if (cause.isLateTimer)
            return lateTimer(cause) + doubt;
        switch (cause.reason) {
        case Reason::Running: return cause.call.empty() ? who + " ran" : fmt::format("{} ran in {}", who, cause.call);
        case Reason::WaitingForCpu: return waitForCpu(cause) + doubt;
        case Reason::Timer: return waitedFor("a timer" + doubt);
        case Reason::Disk:
            return waitedFor(cause.device.empty() || cause.device == "BLOCK" ? "a disk" : "disk " + cause.device);
        case Reason::Network: return waitedFor("the network");
        case Reason::Interrupt:
            if (blame.isOnCpu)
                return fmt::format("{} was interrupted by {}{}", who, times, cause.device);
            return waitedFor(cause.device.empty() ? "an interrupt" : "the interrupt " + cause.device);
        case Reason::Unknown: break;
        }
        return blame.isUnseen ? fmt::format("The trace does not show what {} did", who)
                              : waitedFor("something that the trace does not show");
    }

    std::vector<std::string> story(const Explanation& result, const CauseTotals::Total& first) const {
        const auto share = [&](const Cause& cause) {
            return fmt::format("{} of {}", formatDuration(cause.duration), formatDuration(result.range.length()));
        };
        std::vector<std::string> sentences;
        const Cause& main = result.causes.front();
        if (!first.waiters.empty()) {
            std::string text = result.thread.title;
            for (std::size_t link = 0; link < first.waiters.size(); ++link) {
                const Waiter& waiter = first.waiters[link];
                const std::string call = callText(index_.names.text(waiter.call), index_.names.text(waiter.object));
                const bool skips = link + 1 == CauseTotals::waitersKept;
                const std::string verb = waiter.isUnborn ? "had yet to be started by"
                                         : call.empty()  ? "waited for"
                                                         : "waited in " + call + " for";
                text += fmt::format("{} {} {}{}", link == 0 ? "" : ", which", verb,
                                    skips ? "a chain that ends with " : "", main.chain[link + 1].title);
            }
            sentences.push_back(text + '.');
        }
        sentences.push_back(fmt::format("{}{} {}.", main.sentence, main.isLateTimer ? ", for" : ":", share(main)));

        // One that cost less than this part of the time is marked among the causes, and is not the story.
        constexpr int notablePart = 20;
        const auto inversion = std::ranges::find_if(result.causes, &Cause::isInversion);
        if (inversion != result.causes.end() && inversion->duration * notablePart >= result.range.length())
            sentences.push_back(fmt::format(
                "This is a priority inversion: {} had to wait while {}, which it outranks, kept {} from running.",
                withPriority(inversion->chain.front()), inversion->holder->title, inversion->thread.title));
        return sentences;
    }

    static std::vector<Topic> lacks(const Explanation& result, const Coverage& host) {
        const auto any = [&](auto test) { return std::ranges::any_of(result.causes, test); };
        const bool unknown = any([](const Cause& cause) { return cause.reason == Reason::Unknown; });
        const bool vague = any([](const Cause& cause) {
            return cause.reason == Reason::Timer
                       ? cause.isInferred
                       : cause.reason == Reason::Interrupt && cause.device.empty() && !cause.isLateTimer;
        });
        std::vector<Topic> topics;
        for (const auto& [topic, matters] :
             {std::pair(Topic::Switches, unknown), std::pair(Topic::Wakeups, unknown || vague),
              std::pair(Topic::Irqs, vague), std::pair(Topic::SoftIrqs, vague)})
            if (matters && !host.has(topic))
                topics.push_back(topic);
        return topics;
    }

    const Index& index_;
    const CauseTotals& found_;
};

} // namespace

Explanation explain(const Index& index, const CauseTotals& found) {
    return Wording(index, found).explanation();
}

} // namespace weft
