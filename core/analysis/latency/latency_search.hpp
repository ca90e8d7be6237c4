#pragma once

#include "core/analysis/latency/latency.hpp"
#include "core/analysis/periods.hpp"

namespace weft {

/// Goes over the periods' durations twice, for the figures and to learn which periods hold the worst cases. Then it
/// replays those periods whose sums do not tell when their cases happened.
class LatencySearch {
public:
    LatencySearch(const Index& index, LatencyQuery query);

    bool advance(const Chunk& chunk);
    Latencies result(const Index& index);

private:
    enum class Stage : std::uint8_t { Counting, Refining, Replaying };

    struct Candidate {
        Duration duration{};
        std::size_t period = 0;
        /// Known only for the longest of a group.
        std::optional<Span> span;
    };

    bool isWanted(const Index& index, const Span& span);
    bool isListed(Duration duration) const;
    void count(const Index& index, const PeriodSums& sums, std::size_t period);
    void offer(const Candidate& candidate);
    void planReplays();
    void replay(const Chunk& chunk, std::size_t period);
    void plot(const Span& span);

    LatencyQuery query_;
    Periods periods_;
    Latencies result_;
    Stage stage_ = Stage::Counting;
    std::size_t next_ = 0;
    Distribution distribution_;
    /// Whether each name that has occurred is the one asked for.
    absl::flat_hash_map<NameId, bool> names_;
    /// A heap with the shortest on top.
    std::vector<Candidate> candidates_;
    std::vector<std::size_t> periodsWithCases_;
    std::vector<std::size_t> replays_;
    /// By the cell of a grid over time and duration.
    absl::flat_hash_map<std::pair<int, int>, Span> scatter_;
};

} // namespace weft
