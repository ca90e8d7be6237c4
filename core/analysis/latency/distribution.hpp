#pragma once

#include "core/base/time.hpp"

#include <absl/container/flat_hash_map.h>

#include <bit>
#include <span>
#include <vector>

namespace weft {

/// The durations from `from` up to, and without, `to`.
struct HistogramBar {
    Duration from{};
    Duration to{};
    std::uint64_t count = 0;
};

/// Exact percentiles and a histogram of any number of durations, in little memory. It is shown them twice: the first
/// time tells in which narrow bins the percentiles lie, and the second keeps just those bins' values.
class Distribution {
public:
    void countFirst(Duration duration) { ++bins_[binOf(duration)].count; }
    /// Between the two rounds. `permilles` are the percentiles that will be asked for, in thousandths.
    void aimAt(std::span<const int> permilles);

    void countAgain(Duration duration) {
        const Bin& bin = bins_[binOf(duration)];
        ++bars_[bin.bar + (duration >= bars_[bin.bar].to ? 1 : 0)].count;
        if (bin.isKept)
            ++kept_[duration.count()];
    }

    /// The shortest duration that this share of them does not exceed. There is at least one.
    Duration percentile(int permille) const;
    /// With edges at 1, 2, 5, 10 and so on, from the first bar that holds any to the last.
    std::vector<HistogramBar> histogram() const;

private:
    static constexpr int fractionBits = 7;

    struct Bin {
        std::uint64_t count = 0;
        /// The bar of its shortest duration. The others are in it or in the next.
        std::uint8_t bar = 0;
        bool isKept = false;
    };

    /// Like a floating-point number: an exponent, then the leading bits.
    static std::size_t binOf(Duration duration) {
        const auto ns = static_cast<std::uint64_t>(std::max<std::int64_t>(duration.count(), 0));
        const auto shift = static_cast<std::size_t>(std::bit_width(ns >> (fractionBits + 1)));
        return (shift << fractionBits) + (ns >> shift);
    }

    /// The bin of a percentile, and its rank among that bin's durations, from 1.
    std::pair<std::size_t, std::uint64_t> locate(int permille) const;

    std::vector<Bin> bins_ = std::vector<Bin>(binOf(Duration::max()) + 1);
    std::vector<HistogramBar> bars_;
    absl::flat_hash_map<std::int64_t, std::uint64_t> kept_;
};

} // namespace weft
