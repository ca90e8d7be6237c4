#include "core/index/tables/series.hpp"

#include "core/store/column.hpp"

namespace weft {

std::string packRows(std::span<const std::uint64_t> values, std::size_t fields) {
    const std::size_t rows = values.size() / fields;
    std::string plain;
    appendVarint(plain, rows);
    std::uint64_t time = 0;
    for (std::size_t row = 0; row < rows; ++row)
        appendVarint(plain, values[row * fields] - std::exchange(time, values[row * fields]));
    for (std::size_t field = 1; field < fields; ++field)
        Column::append(plain, values.data() + field, rows, fields);
    std::string packed;
    appendCompressed(packed, plain);
    return packed;
}

void unpackRows(std::string_view bytes, std::size_t fields, std::vector<std::uint64_t>& values) {
    thread_local std::string buffer;
    ByteReader packed(bytes);
    ByteReader plain(readCompressed(packed, buffer));
    const std::size_t rows = plain.atMost(plain.remaining());
    values.resize(rows * fields);
    std::uint64_t time = 0;
    for (std::size_t row = 0; row < rows; ++row)
        values[row * fields] = time += plain.varint();
    for (std::size_t field = 1; field < fields; ++field) {
        const Column column(plain, rows);
        for (std::size_t row = 0; row < rows; ++row)
            values[row * fields + field] = column[row];
    }
}

} // namespace weft
