#include "core/index/tables/row_reader.hpp"

namespace weft {

std::optional<Stretch> RowReader::at(Timestamp time) const {
    std::optional<Stretch> found;
    forEach({time, time}, [&](const Stretch& stretch) { found = stretch; });
    return found;
}

std::optional<Stretch> RowReader::after(Timestamp time, std::uint32_t states) const {
    struct {
        Timestamp time;
        std::uint32_t states;
        std::optional<Stretch> found;

        bool takes(const RowSummary& part) const { return found || (part.states & states) == 0; }
        void visit(const Stretch& stretch) {
            if (!found && stretch.range.begin > time && (stateBit(stretch.value.state) & states))
                found = stretch;
        }
    } search{time, states};
    walk({time, Timestamp::max()}, search);
    return search.found;
}

std::optional<Stretch> RowReader::before(Timestamp time, std::uint32_t states) const {
    // The walk only goes forward, so each round narrows down to the last part that holds a candidate.
    struct {
        Timestamp time;
        std::uint32_t states;
        std::optional<Stretch> found;
        std::optional<TimeRange> lastPart;

        bool takes(const RowSummary& part) {
            if (part.range.end >= time)
                return false;
            if (part.states & states) {
                lastPart = part.range;
                found.reset();
            }
            return true;
        }
        void visit(const Stretch& stretch) {
            if (stretch.range.begin < time && (stateBit(stretch.value.state) & states))
                found = stretch;
        }
    } search{time, states};
    for (TimeRange range{Timestamp::min(), time};;) {
        walk(range, search);
        if (search.found || !search.lastPart)
            return search.found;
        range = *std::exchange(search.lastPart, std::nullopt);
        search.time = range.end;
    }
}

StateTimes RowReader::timesIn(TimeRange range) const {
    struct {
        TimeRange range;
        StateTimes times{};

        bool takes(const RowSummary& part) {
            if (part.range.begin < range.begin || part.range.end > range.end)
                return false;
            part.forEachState([&](RowState state, Duration time) { times[raw(state)] += time; });
            return true;
        }
        void visit(const Stretch& stretch) {
            times[raw(stretch.value.state)] +=
                std::min(stretch.range.end, range.end) - std::max(stretch.range.begin, range.begin);
        }
    } sum{range};
    walk(range, sum);
    return sum.times;
}

} // namespace weft
