#pragma once

#include "core/state/journal.hpp"
#include "core/store/bytes.hpp"

#include <absl/container/flat_hash_map.h>

// A period is the run of events from one checkpoint to the next. Its sums are all that statistics need of it.

namespace weft {

/// What a Sum adds up, and what its `item` is.
enum class Measure : std::uint8_t {
    Events,  ///< A TypeId.
    CpuTime, ///< A RowState on a CPU. An interval counts whole in the period in which it ends.
    Arrivals,
    Migrations,
    VoluntarySwitches,
    Preemptions,
    // The NameId of a file, a call, a function or a disk.
    BytesRead,
    BytesWritten,
    CallErrors,
    SelfTime,
    DiskReads,
    DiskWrites,
    DiskBytesRead,
    DiskBytesWritten,
};

struct Sum {
    Measure measure = Measure::Events;
    ThreadId thread = ThreadId::None;
    CpuId cpu = CpuId::None;
    std::uint32_t item = 0;
    std::int64_t amount = 0;
    /// Of Events: the name that the thread had.
    NameId comm = NameId::None;
};

/// The spans that share a kind, a thread, a CPU and a name.
struct SpanGroup {
    /// The first of the longest. It also tells what they share.
    Span longest;
    std::uint64_t count = 0;
    Duration total{};
    /// Where their durations lie in PeriodSums::durations. A single one is not repeated there.
    std::size_t offset = 0;
};

struct PeriodSums {
    std::vector<Sum> sums;
    std::vector<SpanGroup> groups;
    /// Varints. When each span happened is left to a replay, since that would double the size.
    std::string durations;

    template <class Visit>
    void forEachDuration(const SpanGroup& group, Visit visit) const {
        if (group.count == 1)
            return visit(group.total);
        ByteReader reader(durations);
        reader.take(group.offset);
        for (std::uint64_t index = 0; index < group.count; ++index)
            visit(Duration(reader.varint()));
    }
};

/// Sums up journals, those of the first pass and of a replay alike.
class PeriodAccumulator {
public:
    void add(const Journal& journal);
    /// All since the last call.
    PeriodSums take();

private:
    /// Numbers keys in the order in which they first come. It is asked twice for each event, so the recent ones are
    /// kept in front of the hash table.
    class KeyNumbers {
    public:
        std::uint32_t of(std::uint8_t kind, ThreadId thread, CpuId cpu, std::uint32_t item, NameId comm = NameId::None);
        void clear();

    private:
        using Key = std::pair<std::uint64_t, std::uint64_t>;
        static constexpr int recentBits = 11;

        struct Recent {
            /// No item is this high.
            Key key{0, ~std::uint64_t{0}};
            std::uint32_t number = 0;
        };

        std::uint32_t lookUp(Key key);

        std::array<Recent, 1 << recentBits> recent_;
        absl::flat_hash_map<Key, std::uint32_t> numbers_;
    };

    struct OpenGroup : SpanGroup {
        /// Filled up to `used`.
        std::string durations;
        std::size_t used = 0;
    };

    void add(Measure measure, ThreadId thread, CpuId cpu, std::uint32_t item, std::int64_t amount,
             NameId comm = NameId::None);
    void add(const Span& span);

    KeyNumbers sumNumbers_;
    std::vector<Sum> sums_;
    KeyNumbers groupNumbers_;
    std::vector<OpenGroup> groups_;
};

/// Whether a system call with this result failed.
constexpr bool isCallError(std::int64_t result) {
    return result < 0 && result >= -4095;
}

} // namespace weft
