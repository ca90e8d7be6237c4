#include "core/workspace/stray_work.hpp"

#include "core/index/index.hpp"
#include "core/wording/titles.hpp"

#include <algorithm>

namespace weft {

namespace {

/// The host's threads with the TID of one of `keys`, as far as findThreads() looks at them.
RowCatalog namesakesOf(const std::vector<ThreadKey>& keys, const Index& index, HostId host) {
    RowCatalog catalog{.hosts = {keys.front().host}};
    for (const ThreadRecord& record : index.tables.threads.records()) {
        const Identity& thread = record.identity;
        if (thread.host != host || std::ranges::count(keys, thread.tid, &ThreadKey::tid) == 0)
            continue;
        ThreadRow row{.id = idAt<ThreadId>(catalog.threads.size()),
                      .tid = thread.tid,
                      .name = index.text(thread.name),
                      .kind = thread.kind,
                      .birth = known(thread.birth),
                      .death = known(thread.death)};
        for (const auto& [since, name] : record.names)
            row.earlierNames.push_back(index.text(name));
        catalog.threads.push_back(std::move(row));
    }
    return catalog;
}

} // namespace

StrayWork::StrayWork(const WorkContent& content) {
    const ViewSettings view = content.view.value_or(ViewSettings());
    for (const auto& keys : {view.pinned, view.hidden, view.order})
        threads_.insert(threads_.end(), keys.begin(), keys.end());
    for (const Bookmark& bookmark : content.bookmarks) {
        times_.push_back(bookmark.range);
        if (bookmark.thread)
            threads_.push_back(*bookmark.thread);
    }
    // Each trace that was ever looked at has a cursor, which alone is too little to go by.
    if (view.cursor && !threads_.empty())
        times_.push_back({*view.cursor, *view.cursor});
}

bool StrayWork::mayBeOf(const TracePart& part) const {
    const auto isOnHost = [&](const ThreadKey& key) { return key.host == part.ownHost; };
    const auto isBornInIt = [&](const ThreadKey& key) { return key.birth && part.range.contains(*key.birth); };
    return std::ranges::all_of(threads_, isOnHost) &&
           (std::ranges::any_of(threads_, isBornInIt) ||
            std::ranges::any_of(times_, [&](TimeRange time) { return part.covers(time); }));
}

bool StrayWork::isOf(const TracePart& part, const Index& index, std::size_t trace) const {
    std::size_t threadsFound = 0;
    if (!threads_.empty()) {
        const RowCatalog catalog = namesakesOf(threads_, index, index.bindings.hostOfTrace(trace));
        const std::vector<ThreadId> found = findThreads(catalog, threads_);
        for (std::size_t key = 0; key < found.size(); ++key) {
            if (found[key] == ThreadId::None)
                continue;
            if (threads_[key].birth && threads_[key].birth == catalog.threads[raw(found[key])].birth)
                return true;
            ++threadsFound;
        }
    }
    const auto isCovered = [&](TimeRange time) { return part.covers(time); };
    if (index.store.traces()[trace]->description.clockIsWallTime && threadsFound > 0)
        return std::ranges::any_of(times_, isCovered);
    return index.bindings.profile(trace).tracer == Tracer::Perf && threadsFound == threads_.size() && !times_.empty() &&
           std::ranges::all_of(times_, isCovered);
}

} // namespace weft
