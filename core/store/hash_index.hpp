#pragma once

#include "core/store/record_file.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>

#include <optional>

namespace weft {

/// Finds numbers by a hash of what they stand for. All but the latest lie in a record file.
///
/// Records never change, so the entries are written in runs, each a hash table with a record per bucket. Runs of one
/// size are merged when there are several, which keeps them few.
class HashIndex {
public:
    void add(std::uint64_t hash, std::uint32_t number);
    /// Different things can have one hash, so `isIt` decides.
    std::optional<std::uint32_t> find(const RecordFile& file, std::uint64_t hash,
                                      absl::FunctionRef<bool(std::uint32_t)> isIt) const;

    /// Moves the latest entries to the file, if they are enough for a run.
    void store(RecordFile& file);
    /// After the last add().
    void finish(RecordFile& file);

    /// Only after finish().
    template <class Archive>
    void serialize(Archive& archive) {
        archive(runs_);
    }

private:
    /// Its buckets.
    using Run = std::vector<RecordRef>;

    void writeRun(RecordFile& file);
    void mergeLastRuns(RecordFile& file);

    absl::flat_hash_map<std::uint32_t, absl::InlinedVector<std::uint32_t, 2>> latest_;
    /// The largest first.
    std::vector<Run> runs_;
    /// A Bloom filter of fixed size, which spares most new things the search of every run. Empty after finish().
    std::vector<std::uint64_t> filter_;
};

} // namespace weft
