#pragma once

#include "core/filter/evaluator.hpp"
#include "core/scheduler/job.hpp"
#include "core/search/event_locator.hpp"

#include <absl/functional/function_ref.h>

namespace weft {

/// Finds the events that match a filter, and gives what a replay would. It reads the blocks column by column, and
/// replays only where the filter or the caller needs more than the blocks and the tables tell.
///
/// A job may keep it from step to step. It is quickest when its ranges follow each other.
class MatchFinder {
public:
    /// What the caller reads of a match. Each includes the one before.
    enum class Detail : std::uint8_t {
        Marks,   ///< The stored event, its CPU and its thread's id. Matches come in any order.
        Values,  ///< Its thread's TID and name, and the order.
        Texts,   ///< The state, where a field's text needs it.
        Records, ///< Its position.
    };

    /// The state is the one before the event, or null. Returning false ends the call.
    using Visitor = absl::FunctionRef<bool(const Event&, const State*)>;

    MatchFinder(const Filter& filter, Detail detail);

    /// `range` is about a stretch long: see Stretches. It moves `chunk.replay()`.
    void find(const Chunk& chunk, TimeRange range, Visitor visit);

private:
    struct Hit {
        Timestamp time;
        std::uint16_t run = 0;
        std::uint16_t row = 0;
        std::uint16_t event = 0;
        /// Only a replay can tell whether it matches, or what the caller wants of it.
        bool needsReplay = false;
        EventLocator::Owner owner;
    };

    /// A block's matches. It keeps the block open if there are any.
    struct ScannedBlock {
        StreamId stream{};
        std::uint32_t number = 0;
        std::vector<Hit> hits;
        Block block;
    };

    struct Found {
        const Hit* hit = nullptr;
        const ScannedBlock* scanned = nullptr;
    };

    void attach(const Index& index);
    /// Leaves the blocks that touch `range` in `scanned_`. False if they are too many to keep open.
    bool scanRange(const Index& index, TimeRange range);
    bool selectRows(const Index& index, StreamId stream, std::uint32_t number);
    void collectHits(const Index& index, ScannedBlock& scanned);
    Event eventOf(const Index& index, const ScannedBlock& scanned, const Hit& hit);
    void replay(const Chunk& chunk, TimeRange range, Visitor visit);

    Evaluator evaluator_;
    Detail detail_;
    bool matchesAll_;
    bool readsMode_;

    /// Tells when the index has been replaced.
    std::weak_ptr<RecordFile> indexFile_;
    /// Empty while the index is not complete.
    std::optional<EventLocator> locator_;
    /// By stream and number.
    std::vector<std::unique_ptr<ScannedBlock>> scanned_;

    // Buffers that are used again.
    std::vector<std::unique_ptr<ScannedBlock>> spare_;
    Block block_;
    /// Of the rows of `block_`, run after run.
    std::vector<Verdict> verdicts_;
    std::vector<std::uint32_t> runStarts_;
    std::vector<Evaluator::Row> rows_;
    std::vector<Found> found_;
    Thread thread_;
};

} // namespace weft
