#pragma once

#include "core/base/ids.hpp"

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <string>

namespace weft {

/// Numbers the texts that states and histories refer to. The first pass meets every one of them, so a replay only
/// looks up, and gets the same numbers.
class NameTable {
public:
    NameTable() { intern({}); }
    NameTable(const NameTable&) = delete;
    NameTable& operator=(const NameTable&) = delete;

    /// The empty text is NameId::None.
    NameId intern(std::string_view text);

    /// Stands for something that a host knows by number, and reads "irq 7" until define() tells its name. The name
    /// then holds for all times, since a trace's name tables can come after their first use.
    NameId numbered(HostId host, std::string_view placeholder);
    std::optional<NameId> findNumbered(HostId host, std::string_view placeholder) const;
    /// The first definition stays.
    void define(NameId id, std::string_view name);

    std::string_view text(NameId id) const;

    template <class Archive>
    void save(Archive& archive) const {
        archive(std::vector<Entry>(entries_.begin(), entries_.end()));
    }

    template <class Archive>
    void load(Archive& archive) {
        std::vector<Entry> entries;
        archive(entries);
        for (const Entry& entry : entries)
            define(intern(entry.key), entry.definition);
    }

private:
    struct Entry {
        std::string key;
        std::string definition;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(key, definition);
        }
    };

    std::deque<Entry> entries_;
    absl::flat_hash_map<std::string_view, NameId> ids_;
};

} // namespace weft
