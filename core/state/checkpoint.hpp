#pragma once

#include "core/state/state.hpp"
#include "core/store/merge_cursor.hpp"

namespace weft {

/// All that a replay needs in order to go on: the state just after the event before `position`.
struct Checkpoint {
    Position position{};
    /// Of the event before `position`.
    Timestamp time = Timestamp::min();
    std::vector<StreamPlace> places;
    State state;
};

/// The checkpoints of a first pass, in a record file.
class CheckpointTable {
public:
    struct Entry {
        using StoredAsBytes = void;

        Position position{};
        Timestamp time;
        RecordRef ref = RecordRef::None;
    };

    /// Threads and descriptor tables that have not changed since the last one are not written again.
    void append(RecordFile& file, Position position, Timestamp time, const std::vector<StreamPlace>& places,
                const State& state);
    static Checkpoint read(const RecordFile& file, const Entry& entry);

    const std::vector<Entry>& entries() const { return entries_; }
    /// The last that holds no event after `time`, or none from `position` on. Null where only the start will do.
    const Entry* closest(Timestamp time) const;
    const Entry* closest(Position position) const;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(entries_);
    }

private:
    std::vector<Entry> entries_;
    /// The last checkpoint's pieces, by the hash of their content.
    absl::flat_hash_map<std::pair<std::uint64_t, std::uint64_t>, RecordRef> lastPieces_;
};

} // namespace weft
