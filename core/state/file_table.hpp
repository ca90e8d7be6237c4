#pragma once

#include "core/base/ids.hpp"

#include <vector>

namespace weft {

/// The open descriptors that one or more threads share, as far as they are known.
struct FileTable {
    struct Entry {
        std::int32_t descriptor = 0;
        /// None if unknown.
        NameId path = NameId::None;
        std::uint32_t closeOnExec = 0;
    };

    std::uint32_t users = 0;
    /// By descriptor.
    std::vector<Entry> entries;

    Entry* find(std::int32_t descriptor);
    NameId pathOf(std::int32_t descriptor) const;
    void set(Entry entry);
    /// Like set(), but what is known stays.
    void fillIn(Entry entry);
    void close(std::int32_t first, std::int32_t last);
};

} // namespace weft
