#include "core/index/tables/thread_table.hpp"

#include <algorithm>

namespace weft {

NameId ThreadRecord::nameAt(Timestamp time) const {
    if (names.empty())
        return NameId::None;
    const auto later = std::ranges::upper_bound(names, time, {}, &std::pair<Timestamp, NameId>::first);
    return later == names.begin() ? later->second : later[-1].second;
}

std::span<const std::pair<Timestamp, NameId>> ThreadRecord::namesAround(Timestamp time, std::size_t most) const {
    const std::size_t count = std::min(most, names.size());
    const std::size_t later =
        std::ranges::upper_bound(names, time, {}, &std::pair<Timestamp, NameId>::first) - names.begin();
    return std::span(names).subspan(std::min(later - std::min(later, (count + 1) / 2), names.size() - count), count);
}

void ThreadTable::add(const Journal& journal) {
    for (const auto& [identity, time] : journal.identities) {
        if (raw(identity.id) == records_.size())
            records_.push_back({.firstSeen = time, .firstTid = identity.tid});
        ThreadRecord& record = records_.at(raw(identity.id));
        if (identity.name != record.identity.name) {
            if (!record.names.empty() && record.names.back().first == time) {
                record.names.pop_back();
                record.hadPassingName = true;
            }
            record.names.emplace_back(time, identity.name);
        }
        if (identity.tid != record.identity.tid)
            addHolder(identity);
        record.identity = identity;
    }
}

ThreadId ThreadTable::holder(const ThreadRecord& asker, Tid tid) const {
    const auto found = holders_.find({asker.identity.host, tid});
    if (tid <= 0 || found == holders_.end())
        return ThreadId::None;
    ThreadId best = ThreadId::None;
    for (const ThreadId id : found->second) {
        const Identity& candidate = (*this)[id].identity;
        const bool sameNumbering = candidate.onlyLocalIds == asker.identity.onlyLocalIds &&
                                   (!candidate.onlyLocalIds || candidate.pidNamespace == asker.identity.pidNamespace);
        if (id != asker.identity.id && candidate.tid == tid && sameNumbering && candidate.tidSince <= asker.firstSeen &&
            (best == ThreadId::None || candidate.tidSince > (*this)[best].identity.tidSince))
            best = id;
    }
    return best;
}

ThreadId ThreadTable::parentOf(ThreadId thread) const {
    const ThreadRecord& record = (*this)[thread];
    return holder(record, record.identity.ppid);
}

ThreadId ThreadTable::leaderOf(ThreadId thread) const {
    const ThreadRecord& record = (*this)[thread];
    return record.identity.pid == record.identity.tid ? ThreadId::None : holder(record, record.identity.pid);
}

} // namespace weft
