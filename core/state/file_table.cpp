#include "core/state/file_table.hpp"

#include <algorithm>

namespace weft {

namespace {

template <class Entries>
auto firstFrom(Entries& entries, std::int64_t descriptor) {
    return std::ranges::lower_bound(entries, descriptor, {}, &FileTable::Entry::descriptor);
}

} // namespace

FileTable::Entry* FileTable::find(std::int32_t descriptor) {
    const auto found = firstFrom(entries, descriptor);
    return found != entries.end() && found->descriptor == descriptor ? &*found : nullptr;
}

NameId FileTable::pathOf(std::int32_t descriptor) const {
    const auto found = firstFrom(entries, descriptor);
    return found != entries.end() && found->descriptor == descriptor ? found->path : NameId::None;
}

void FileTable::set(Entry entry) {
    if (Entry* old = find(entry.descriptor))
        *old = entry;
    else if (entry.descriptor >= 0)
        entries.insert(firstFrom(entries, entry.descriptor), entry);
}

void FileTable::fillIn(Entry entry) {
    if (pathOf(entry.descriptor) == NameId::None)
        set(entry);
}

void FileTable::close(std::int32_t first, std::int32_t last) {
    if (first <= last)
        entries.erase(firstFrom(entries, first), firstFrom(entries, std::int64_t{last} + 1));
}

} // namespace weft
