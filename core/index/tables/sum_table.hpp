#pragma once

#include "core/index/tables/period_sums.hpp"
#include "core/store/record_file.hpp"

namespace weft {

/// What to read of a period besides its groups.
enum class PeriodPart : std::uint8_t { Sums, Durations };

/// The sums of each period that a checkpoint has ended: period N ends at checkpoint N.
class SumTable {
public:
    void add(const Journal& journal) { open_.add(journal); }
    void endPeriod(RecordFile& file);

    PeriodSums read(const RecordFile& file, std::size_t period, PeriodPart part) const;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(periods_);
    }

private:
    struct Entry {
        using StoredAsBytes = void;

        RecordRef sums = RecordRef::None;
        RecordRef groups = RecordRef::None;
        RecordRef durations = RecordRef::None;
    };

    std::vector<Entry> periods_;
    PeriodAccumulator open_;
};

} // namespace weft
