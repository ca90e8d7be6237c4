#pragma once

#include "core/filter/expression.hpp"
#include "core/index/index.hpp"

#include <set>

namespace weft {

/// A filter for the event types that occur and that `isWanted(type, binding)`. Empty if there are none.
/// It goes by name, so it also passes a type that shares its name with a wanted one.
template <class IsWanted>
std::optional<Filter> filterForTypes(const Index& index, IsWanted isWanted) {
    std::set<std::string> names;
    for (std::size_t number = 0; number < index.store.typeCount(); ++number) {
        const auto type = idAt<TypeId>(number);
        if (index.tables.typeCounts[number] > 0 && isWanted(index.store.type(type), index.bindings.of(type)))
            names.insert(index.store.type(type).name);
    }
    if (names.empty())
        return std::nullopt;
    return Filter(Expression{.subject = {SubjectKind::Name}, .values = {names.begin(), names.end()}});
}

} // namespace weft
