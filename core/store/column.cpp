#include "core/store/column.hpp"

#include <algorithm>
#include <limits>

namespace weft {

void Column::append(std::string& out, const std::uint64_t* values, std::size_t rows, std::size_t stride) {
    // Compared as signed, small results of both signs lie close together, and so do kernel addresses.
    std::int64_t low = std::numeric_limits<std::int64_t>::max();
    std::int64_t high = std::numeric_limits<std::int64_t>::min();
    for (std::size_t row = 0; row < rows; ++row) {
        const auto value = static_cast<std::int64_t>(values[row * stride]);
        low = std::min(low, value);
        high = std::max(high, value);
    }
    const auto base = static_cast<std::uint64_t>(low);
    const std::size_t width = (std::bit_width(static_cast<std::uint64_t>(high) - base) + 7) / 8;
    appendVarint(out, zigzag(low));
    appendVarint(out, width);
    if (width == 0)
        return;

    const std::size_t start = out.size();
    out.resize(start + rows * width + sizeof(std::uint64_t));
    char* data = out.data() + start;
    for (std::size_t row = 0; row < rows; ++row) {
        const std::uint64_t distance = values[row * stride] - base;
        std::memcpy(data + row * width, &distance, sizeof distance);
    }
    out.resize(start + rows * width);
}

Column::Column(ByteReader& reader, std::size_t rows)
    : base_(static_cast<std::uint64_t>(unzigzag(reader.varint()))), width_(reader.atMost(sizeof base_)),
      mask_(width_ == sizeof base_ ? ~std::uint64_t{0} : (std::uint64_t{1} << 8 * width_) - 1),
      data_(reader.take(rows * width_).data()) {}

} // namespace weft
