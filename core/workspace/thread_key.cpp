#include "core/workspace/thread_key.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

namespace weft {

namespace {

/// Several events tell of one birth, and which of them counts depends on what is read. No TID is used twice so soon.
constexpr auto birthSlack = std::chrono::milliseconds(1);

enum class BirthFit : std::uint8_t { None, Possible, Likely, Same };
enum class NameFit : std::uint8_t { Other, Untold, Earlier, Same };

struct Fit {
    BirthFit birth = BirthFit::None;
    bool sameTid = false;
    NameFit name = NameFit::Other;
    /// Idle tasks differ in nothing but their names.
    bool isOrdinary = false;

    /// The greater, the better.
    auto rank() const { return std::tuple(birth, sameTid, name, isOrdinary); }
};

BirthFit birthFit(const ThreadKey& key, const ThreadRow& row) {
    if (key.birth && row.birth) {
        if (key.birth == row.birth)
            return BirthFit::Same;
        const bool isNear = *row.birth - birthSlack <= *key.birth && *key.birth <= *row.birth + birthSlack;
        return isNear ? BirthFit::Likely : BirthFit::None;
    }
    const std::optional<Timestamp> alive = key.birth ? key.birth : key.livedAt;
    if (alive && row.death && *row.death < *alive)
        return BirthFit::None;
    if (key.birth == row.birth)
        return BirthFit::Same;
    return alive && (!row.birth || *row.birth <= *alive) ? BirthFit::Likely : BirthFit::Possible;
}

/// A key that was made while the trace was being read can have an earlier name, or none.
NameFit nameFit(const ThreadKey& key, const ThreadRow& row) {
    if (row.name == key.name)
        return NameFit::Same;
    if (std::ranges::count(row.earlierNames, key.name) > 0)
        return NameFit::Earlier;
    return key.name.empty() || row.name.empty() ? NameFit::Untold : NameFit::Other;
}

/// Whether `host` may be what was called `name` among other traces.
bool mayHaveBeenCalled(const RowCatalog& catalog, std::string_view host, std::string_view name) {
    const auto withoutNumber = [](std::string_view text) { return text.substr(0, text.rfind('#')); };
    return std::ranges::count(catalog.hosts, name) == 0 && (name.empty() || withoutNumber(host) == withoutNumber(name));
}

Fit fitOf(const RowCatalog& catalog, const ThreadKey& key, const ThreadRow& row, Likeness likeness) {
    const Fit fit{birthFit(key, row), key.tid == row.tid, nameFit(key, row), row.kind != ThreadKind::Idle};
    const std::string& host = catalog.hosts.at(raw(row.host));
    const bool nameAgrees = fit.name >= (fit.isOrdinary ? NameFit::Untold : NameFit::Earlier);
    if (host == key.host && fit.birth == BirthFit::Same && fit.sameTid)
        return fit.isOrdinary || nameAgrees ? fit : Fit();
    const bool isClose =
        fit.birth != BirthFit::None && nameAgrees && (host == key.host || mayHaveBeenCalled(catalog, host, key.host));
    return isClose && likeness == Likeness::Closest ? fit : Fit();
}

} // namespace

ThreadKey keyOf(const RowCatalog& catalog, ThreadId thread, Timestamp traceBegin) {
    const ThreadRow& row = catalog.threads.at(raw(thread));
    return {catalog.hosts.at(raw(row.host)), row.tid, row.birth, row.name,
            row.birth ? std::nullopt : std::optional(traceBegin)};
}

std::vector<ThreadId> findThreads(const RowCatalog& catalog, const std::vector<ThreadKey>& keys, Likeness likeness) {
    absl::flat_hash_map<Tid, std::vector<std::size_t>> keysByTid;
    // An exec in a part that the trace has gained since can have changed the TID.
    absl::flat_hash_map<std::int64_t, std::vector<std::size_t>> keysByBirth;
    for (std::size_t number = 0; number < keys.size(); ++number) {
        keysByTid[keys[number].tid].push_back(number);
        if (const std::optional<Timestamp> birth = keys[number].birth)
            keysByBirth[toNs(*birth)].push_back(number);
    }

    std::vector<ThreadId> threads(keys.size(), ThreadId::None);
    std::vector<Fit> fits(keys.size());
    const auto offer = [&](const ThreadRow& row, const auto& keysBy, auto value) {
        const auto found = keysBy.find(value);
        if (found == keysBy.end())
            return;
        for (const std::size_t number : found->second) {
            if (const Fit fit = fitOf(catalog, keys[number], row, likeness); fit.rank() > fits[number].rank()) {
                fits[number] = fit;
                threads[number] = row.id;
            }
        }
    };
    for (const ThreadRow& row : catalog.threads) {
        offer(row, keysByTid, row.tid);
        if (row.birth)
            offer(row, keysByBirth, toNs(*row.birth));
    }
    return threads;
}

} // namespace weft
