#include "core/state/name_table.hpp"

namespace weft {

namespace {

/// No name from a kernel holds a NUL, so what follows one is hidden.
std::string numberedKey(HostId host, std::string_view placeholder) {
    return std::string(placeholder) + '\0' + std::to_string(raw(host));
}

} // namespace

NameId NameTable::intern(std::string_view text) {
    if (const auto found = ids_.find(text); found != ids_.end())
        return found->second;
    const auto id = idAt<NameId>(entries_.size());
    entries_.push_back({std::string(text)});
    ids_.emplace(entries_.back().key, id);
    return id;
}

NameId NameTable::numbered(HostId host, std::string_view placeholder) {
    return intern(numberedKey(host, placeholder));
}

std::optional<NameId> NameTable::findNumbered(HostId host, std::string_view placeholder) const {
    const auto found = ids_.find(numberedKey(host, placeholder));
    return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

void NameTable::define(NameId id, std::string_view name) {
    if (std::string& definition = entries_.at(raw(id)).definition; definition.empty() && !name.empty())
        definition = name;
}

std::string_view NameTable::text(NameId id) const {
    const Entry& entry = entries_.at(raw(id));
    return entry.definition.empty() ? std::string_view(entry.key.c_str()) : entry.definition;
}

} // namespace weft
