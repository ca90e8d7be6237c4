#include "views/model/row_names.hpp"

#include "views/model/trace_model.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <set>

namespace weft {

namespace {

/// The number in a name such as "thread/212/...".
std::optional<std::int64_t> numberIn(const std::string& name) {
    const std::vector<std::string> parts = absl::StrSplit(name, absl::MaxSplits('/', 2));
    std::int64_t number = 0;
    return parts.size() == 3 && absl::SimpleAtoi(parts[1], &number) ? std::optional(number) : std::nullopt;
}

} // namespace

std::string resourceName(const RowCatalog& catalog, const ResourceRow& row) {
    const auto cpu = std::find_if(catalog.resources.begin(), catalog.resources.end(),
                                  [&](const ResourceRow& other) { return other.key == RowKey::of(row.cpu); });
    return catalog.hosts[raw(row.host)] + '/' + (cpu == catalog.resources.end() ? "" : cpu->title) + '/' + row.title;
}

std::string foldName(const RowCatalog& catalog, RowKey row) {
    if (const std::size_t index = raw(threadOf(row)); index < catalog.threads.size()) {
        const ThreadRow& thread = catalog.threads[index];
        return fmt::format("{}/{}/{}/{}", row.kind == RowKind::Thread ? "thread" : "calls", thread.tid,
                           thread.birth ? std::to_string(toNs(*thread.birth)) : "", catalog.hosts[raw(thread.host)]);
    }
    // Gaps have no row that folds, so the headings over containers use their keys.
    if (row.kind == RowKind::Gaps && row.owner < catalog.hosts.size())
        return fmt::format("container/{}/{}", row.part, catalog.hosts[row.owner]);
    const auto resource = std::ranges::find(catalog.resources, row, &ResourceRow::key);
    return resource == catalog.resources.end() ? "" : "resource/" + resourceName(catalog, *resource);
}

std::vector<std::optional<RowKey>> findFolds(const RowCatalog& catalog, const std::vector<std::string>& names) {
    if (names.empty())
        return {};
    // There can be far more threads than names, so only the rows with a name's number are named.
    std::set<std::int64_t> numbers;
    for (const std::string& name : names)
        numbers.insert(numberIn(name).value_or(0));
    std::map<std::string, RowKey> rows;
    const auto offer = [&](RowKey row) { rows.emplace(foldName(catalog, row), row); };
    for (const ThreadRow& thread : catalog.threads) {
        if (numbers.contains(thread.tid)) {
            offer(RowKey::of(thread.id));
            offer({RowKind::UserCalls, raw(thread.id)});
        }
    }
    for (std::uint32_t host = 0; host < catalog.hosts.size(); ++host)
        for (const std::int64_t number : numbers)
            offer({RowKind::Gaps, host, static_cast<std::uint32_t>(number)});
    for (const ResourceRow& resource : catalog.resources)
        if (resource.key.kind == RowKind::Cpu)
            offer(resource.key);

    std::vector<std::optional<RowKey>> found(names.size());
    for (std::size_t i = 0; i < names.size(); ++i)
        if (const auto row = rows.find(names[i]); row != rows.end())
            found[i] = row->second;
    return found;
}

} // namespace weft
