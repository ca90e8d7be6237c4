#pragma once

#include "core/index/tables/series.hpp"
#include "core/state/journal.hpp"

#include <map>

namespace weft {

/// The thread of every event that has a CPU, by the event's number among those of its CPU.
class EventThreadTable {
public:
    /// From the event with this number on, until the next Turn.
    struct Turn {
        std::uint64_t first = 0;
        ThreadId thread = ThreadId::None;
    };

    void add(RecordFile& file, const Journal& journal);
    void finish(RecordFile& file);

    /// Consecutive turns, among them the one that holds the event, and the number of the first event after them.
    std::pair<std::vector<Turn>, std::uint64_t> turnsAround(const RecordFile& file, CpuId cpu,
                                                            std::uint64_t event) const;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(turns_);
    }

private:
    struct Codec {
        using Record = Turn;
        static constexpr std::size_t fields = 2;
        static constexpr std::size_t chunkSize = 1024;

        // ThreadId::None wraps to 0, which keeps the column narrow.
        static std::array<std::uint64_t, fields> encode(const Turn& turn) {
            return {turn.first, raw(turn.thread) + 1U};
        }
        static Turn decode(const std::array<std::uint64_t, fields>& values) {
            return {values[0], idAt<ThreadId>(values[1] - 1)};
        }
    };

    struct OpenTurn {
        std::uint64_t events = 0;
        ThreadId thread = ThreadId::None;
        Series<Codec>* turns = nullptr;
    };

    std::map<CpuId, Series<Codec>> turns_;
    /// By CpuId, during the first pass.
    std::vector<OpenTurn> open_;
};

} // namespace weft
