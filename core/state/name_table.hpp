#pragma once

#include "core/base/ids.hpp"
#include "core/store/hash_index.hpp"

#include <deque>
#include <map>
#include <string>

namespace weft {

/// Numbers the texts that states and histories refer to. The first pass meets every one of them, so a replay only
/// looks up, and gets the same numbers.
///
/// The first few thousand, which are all that most traces have, stay in memory. The later ones go to the file and are
/// read from there, so any lookup can throw IndexDamaged.
class NameTable {
public:
    explicit NameTable(RecordFile& file) : file_(&file) { intern({}); }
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

    /// Valid until store() or finish(), which the first pass calls between requests.
    std::string_view text(NameId id) const {
        return raw(id) < earlyTexts_.size() ? earlyTexts_[raw(id)] : lateText(id);
    }

    /// Moves late names to the file, if enough have gathered. Nothing else writes to it but finish().
    void store();
    /// After the last event.
    void finish();

    /// Only after finish().
    template <class Archive>
    void save(Archive& archive) const {
        archive(earlyKeys_, definitions_, pages_, storedCount_, lateIds_);
    }

    template <class Archive>
    void load(Archive& archive) {
        std::deque<std::string> earlyKeys;
        std::map<NameId, std::string> definitions;
        archive(earlyKeys, definitions);
        for (const std::string& key : earlyKeys)
            intern(key);
        // What was interned before the load is among what it brings.
        waiting_.clear();
        lateIds_ = {};
        archive(pages_, storedCount_, lateIds_);
        for (const auto& [id, name] : definitions)
            define(id, name);
    }

private:
    std::optional<NameId> find(std::string_view key) const;
    bool hasRoomForEarly() const;
    std::string_view lateKey(std::size_t number) const;
    std::string_view lateText(NameId id) const;
    void writePages(std::size_t count);

    RecordFile* file_;
    std::map<NameId, std::string> definitions_;

    std::deque<std::string> earlyKeys_;
    std::size_t earlyBytes_ = 0;
    std::vector<std::string_view> earlyTexts_;
    absl::flat_hash_map<std::string_view, NameId> earlyIds_;

    // The late names are numbered from 0 here: first those in the pages, then those that wait for store().
    std::vector<RecordRef> pages_;
    std::uint32_t storedCount_ = 0;
    std::deque<std::string> waiting_;
    HashIndex lateIds_;
    /// By hash, a guess at a late name's number: the last that was found there.
    mutable std::vector<std::uint32_t> guesses_;
};

} // namespace weft
