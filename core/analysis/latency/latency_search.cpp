#include "core/analysis/latency/latency_search.hpp"

#include "core/index/recorded.hpp"
#include "core/wording/titles.hpp"

#include <absl/strings/ascii.h>

#include <cmath>
#include <set>

namespace weft {

namespace {

constexpr std::array permilles{0, 500, 900, 990, 999, 1000};

/// A scatter shows every case if they lie in no more periods than this.
constexpr std::size_t periodsForScatter = 24;
constexpr double scatterColumns = 160;
constexpr double scatterRowsPerDoubling = 2;

/// Handlers are named like "virtio1-req.0 (IRQ 27)".
bool goesBy(std::string_view text, const std::string& typed) {
    const std::string name = absl::AsciiStrToLower(std::string(text));
    const std::string wanted = absl::AsciiStrToLower(typed);
    return name == wanted || name.starts_with(wanted + " (irq ") || name.ends_with("(irq " + wanted + ")") ||
           name.ends_with("(" + wanted + ")") || name == "irq " + wanted;
}

bool isNamedAfterThread(const Span& span) {
    return span.kind == SpanKind::Wakeup || span.kind == SpanKind::Timeslice;
}

NameId threadName(const Index& index, const Span& span) {
    if (isNamedAfterThread(span) && span.name != NameId::None)
        return span.name;
    return span.thread == ThreadId::None ? NameId::None : index.tables.threads[span.thread].nameAt(span.range.end);
}

FigureTable tableOf(const Index& index, const LatencyKind& kind, const std::vector<Span>& cases) {
    FigureTable table{.name = "worst", .title = std::string(kind.title), .rankedBy = "duration_ns"};
    TableBuilder builder(table, cases);
    const auto comm = [&](const Span& span) { return index.names.text(threadName(index, span)); };
    builder.add({"duration_ns", "Duration", Unit::Length}, [](const Span& span) { return span.range.length(); });
    if (!kind.subject.empty())
        builder.add({"name", std::string(kind.subject)}, [&](const Span& span) { return index.names.text(span.name); });
    builder.add({kind.subject.empty() ? "name" : "comm", "Thread"}, comm);
    builder.add({"tid", "TID", Unit::Id}, [&](const Span& span) {
        return span.thread == ThreadId::None ? unknownFigure : index.tables.threads[span.thread].tidAt(span.range.end);
    });
    builder.add({"cpu", "CPU", Unit::Id}, [](const Span& span) { return numberOf(span.cpu); });
    if (kind.span == SpanKind::Syscall) {
        builder.add({"result", "Result", Unit::Id}, &Span::value);
        builder.add({"object", "File or peer"}, [&](const Span& span) { return index.names.text(span.object); });
    } else if (kind.span == SpanKind::Disk) {
        const TraceCoverage coverage(index);
        const auto isSized = [&](const Span& span) {
            return span.value != 0 ||
                   (span.cpu != CpuId::None && coverage.hosts[raw(hostOf(span.cpu))].has(Subtopic::DiskSizes));
        };
        builder.add({"operation", "Operation"}, [&](const Span& span) {
            return span.value > 0 ? "read" : span.value < 0 ? "write" : isSized(span) ? "other" : "";
        });
        builder.add({"bytes", "Size", Unit::Bytes},
                    [&](const Span& span) { return isSized(span) ? std::abs(span.value) : unknownFigure; });
    } else if (kind.span == SpanKind::Wakeup || kind.span == SpanKind::Timeslice) {
        builder.add({"priority", "Priority", Unit::Priority}, [&](const Span& span) -> std::int64_t {
            const std::int16_t priority = index.tables.priorities.at(*index.file, span.thread, span.range.end);
            return priority == unknownPriority ? unknownFigure : priority;
        });
    }
    builder.add({"begin_ns", "Begin", Unit::Time}, [](const Span& span) { return span.range.begin; });
    const std::vector<std::string>& hosts = index.bindings.hostNames();
    builder.add({"host", "Host", Unit::Text, hosts.size() == 1}, [&](const Span& span) {
        return span.cpu != CpuId::None         ? hosts[raw(hostOf(span.cpu))]
               : span.thread == ThreadId::None ? std::string()
                                               : hosts[raw(index.tables.threads[span.thread].identity.host)];
    });
    builder.setSubjects([](const Span& span) { return RowSubject{span.thread, span.cpu}; });
    return table;
}

} // namespace

LatencySearch::LatencySearch(const Index& index, LatencyQuery query)
    : query_(std::move(query)), periods_(index, query_.scope.range), result_{.range = periods_.range()} {
    const TraceCoverage coverage(index, result_.range);
    if (const Topic topic = latencyKindOf(query_.kind).topic; !coverage.anyHas(topic))
        result_.lacks = topic;
    else if (query_.kind == SpanKind::Wakeup && !coverage.anyHas(Topic::Switches))
        result_.lacks = Topic::Switches;
    const auto seesSwitchIns = [](const Recorded& host) {
        return host.has(Topic::Switches) && host.reach != Reach::OwnEvents;
    };
    const bool needsSwitchIns = query_.kind == SpanKind::Wakeup || query_.kind == SpanKind::Timeslice;
    if (!result_.lacks && needsSwitchIns && std::ranges::none_of(coverage.hosts, seesSwitchIns))
        result_.lacks = Topic::Switches;
}

bool LatencySearch::isWanted(const Index& index, const Span& span) {
    if (span.kind != query_.kind || !query_.scope.has(span.thread, span.cpu))
        return false;
    const NameId name = isNamedAfterThread(span) ? threadName(index, span) : span.name;
    const auto [entry, isNew] = names_.try_emplace(name);
    if (isNew)
        entry->second = query_.name.empty() || goesBy(index.names.text(name), query_.name) ||
                        query_.addresses.contains(index.text(name));
    return entry->second;
}

bool LatencySearch::isListed(Duration duration) const {
    return !query_.bar || (duration >= query_.bar->from && duration < query_.bar->to);
}

bool LatencySearch::advance(const Chunk& chunk) {
    if (stage_ == Stage::Replaying) {
        if (next_ < replays_.size())
            replay(chunk, replays_[next_++]);
        return next_ == replays_.size();
    }
    if (next_ < periods_.size()) {
        const PeriodSums sums = periods_.read(chunk, next_, PeriodPart::Durations);
        count(chunk.index(), sums, next_++);
        return false;
    }
    next_ = 0;
    if (stage_ == Stage::Counting)
        distribution_.aimAt(permilles);
    else
        planReplays();
    stage_ = stage_ == Stage::Counting ? Stage::Refining : Stage::Replaying;
    return false;
}

void LatencySearch::count(const Index& index, const PeriodSums& sums, std::size_t period) {
    const std::uint64_t countBefore = result_.count;
    for (const SpanGroup& group : sums.groups) {
        if (!isWanted(index, group.longest))
            continue;
        if (stage_ == Stage::Refining) {
            sums.forEachDuration(group, [&](Duration duration) { distribution_.countAgain(duration); });
            continue;
        }
        result_.count += group.count;
        result_.total += group.total;
        plot(group.longest);
        const Duration longest = group.longest.range.length();
        if (isListed(longest))
            offer({longest, period, group.longest});
        bool longestIsMet = false;
        sums.forEachDuration(group, [&](Duration duration) {
            distribution_.countFirst(duration);
            const bool isOffered = duration == longest && !std::exchange(longestIsMet, true);
            if (!isOffered && isListed(duration) &&
                (candidates_.size() < query_.top || (query_.top > 0 && duration > candidates_.front().duration)))
                offer({duration, period});
        });
    }
    if (result_.count > countBefore)
        periodsWithCases_.push_back(period);
}

void LatencySearch::offer(const Candidate& candidate) {
    if (candidates_.size() == query_.top && (query_.top == 0 || candidate.duration <= candidates_.front().duration))
        return;
    candidates_.push_back(candidate);
    std::ranges::push_heap(candidates_, std::greater(), &Candidate::duration);
    if (candidates_.size() > query_.top) {
        std::ranges::pop_heap(candidates_, std::greater(), &Candidate::duration);
        candidates_.pop_back();
    }
}

void LatencySearch::planReplays() {
    std::set<std::size_t> periods;
    result_.scatterIsPartial = periodsWithCases_.size() > periodsForScatter;
    if (query_.wantsScatter && !result_.scatterIsPartial)
        periods.insert(periodsWithCases_.begin(), periodsWithCases_.end());
    for (const Candidate& candidate : candidates_)
        if (!candidate.span)
            periods.insert(candidate.period);
    for (const Candidate& candidate : candidates_)
        if (candidate.span && !periods.contains(candidate.period))
            result_.cases.push_back(*candidate.span);
    replays_.assign(periods.begin(), periods.end());
}

void LatencySearch::replay(const Chunk& chunk, std::size_t period) {
    const Duration shortestListed = candidates_.empty() ? Duration::max() : candidates_.front().duration;
    // Cases as long as the shortest listed one can be legion, and are not worth keeping beyond the number asked for.
    std::size_t ties = 0;
    periods_.replay(chunk, period, [&](const Journal& journal) {
        for (const Span& span : journal.spans) {
            if (!isWanted(chunk.index(), span))
                continue;
            const Duration duration = span.range.length();
            if (isListed(duration) &&
                (duration > shortestListed || (duration == shortestListed && ties++ < query_.top)))
                result_.cases.push_back(span);
            if (!result_.scatterIsPartial)
                plot(span);
        }
    });
}

void LatencySearch::plot(const Span& span) {
    if (!query_.wantsScatter)
        return;
    const auto ns = [](Duration duration) { return static_cast<double>(duration.count() + 1); };
    const double share = ns(span.range.end - result_.range.begin) / ns(result_.range.length());
    const std::pair cell{static_cast<int>(share * scatterColumns),
                         static_cast<int>(std::log2(ns(span.range.length())) * scatterRowsPerDoubling)};
    scatter_.try_emplace(cell, span);
}

Latencies LatencySearch::result(const Index& index) {
    const LatencyKind& kind = latencyKindOf(query_.kind);
    if (result_.count > 0)
        for (const int permille : permilles)
            result_.percentiles.push_back({permille, distribution_.percentile(permille)});
    result_.histogram = distribution_.histogram();

    const auto order = [](const Span& span) { return std::tuple(-span.range.length(), span.range.begin, span.cpu); };
    std::ranges::sort(result_.cases, {}, order);
    result_.cases.resize(std::min(result_.cases.size(), query_.top));
    result_.worst = tableOf(index, kind, result_.cases);
    result_.worst.lacks = result_.lacks;
    if (query_.wantsScatter)
        result_.scatter = result_.cases;
    for (const auto& [cell, span] : scatter_)
        result_.scatter.push_back(span);
    std::ranges::sort(result_.scatter, {}, order);
    const auto isSame = [&](const Span& span, const Span& other) { return order(span) == order(other); };
    result_.scatter.erase(std::unique(result_.scatter.begin(), result_.scatter.end(), isSame), result_.scatter.end());

    std::set<std::string> names;
    if (!kind.subject.empty())
        for (const auto& [name, isAsked] : names_)
            names.insert(index.text(name));
    result_.names.assign(names.begin(), names.end());
    return std::move(result_);
}

} // namespace weft
