#include "core/analysis/latency/distribution.hpp"

#include <algorithm>

namespace weft {

std::pair<std::size_t, std::uint64_t> Distribution::locate(int permille) const {
    std::uint64_t total = 0;
    for (const Bin& bin : bins_)
        total += bin.count;
    std::uint64_t rank = std::max<std::uint64_t>((total * permille + 999) / 1000, 1);
    std::size_t bin = 0;
    for (; bin + 1 < bins_.size() && rank > bins_[bin].count; ++bin)
        rank -= bins_[bin].count;
    return {bin, rank};
}

void Distribution::aimAt(std::span<const int> permilles) {
    for (const int permille : permilles)
        bins_[locate(permille).first].isKept = true;

    constexpr int decades = 18;
    bars_ = {{Duration(0), Duration(1)}};
    std::int64_t unit = 1;
    for (int decade = 0; decade < decades; ++decade, unit *= 10)
        for (const int factor : {2, 5, 10})
            bars_.push_back({bars_.back().to, Duration(unit * factor)});
    bars_.push_back({bars_.back().to, Duration::max()});
    bars_.push_back({Duration::max(), Duration::max()});
    for (std::size_t bar = bars_.size() - 1; bar-- > 0;) {
        const std::size_t last = binOf(bars_[bar].to - Duration(1));
        for (std::size_t bin = binOf(bars_[bar].from); bin <= last; ++bin)
            bins_[bin].bar = static_cast<std::uint8_t>(bar);
    }
}

Duration Distribution::percentile(int permille) const {
    auto [bin, rank] = locate(permille);
    std::vector<std::pair<Duration, std::uint64_t>> values;
    for (const auto& [ns, count] : kept_)
        if (binOf(Duration(ns)) == bin)
            values.emplace_back(Duration(ns), count);
    std::ranges::sort(values);
    for (const auto& [duration, count] : values) {
        if (rank <= count)
            return duration;
        rank -= count;
    }
    return values.empty() ? Duration() : values.back().first;
}

std::vector<HistogramBar> Distribution::histogram() const {
    const auto holdsAny = [](const HistogramBar& bar) { return bar.count > 0; };
    const auto first = std::ranges::find_if(bars_, holdsAny);
    return {first, first == bars_.end() ? first : std::find_if(bars_.rbegin(), bars_.rend(), holdsAny).base()};
}

} // namespace weft
