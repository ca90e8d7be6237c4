#include "core/analysis/figure_table.hpp"

#include "core/base/priority.hpp"
#include "core/base/text.hpp"
#include "core/base/time_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace weft {

namespace {

void appendNumber(std::string& out, std::int64_t number) {
    const fmt::format_int digits(number);
    out.append(digits.data(), digits.size());
}

} // namespace

std::string FigureColumn::display(std::size_t row) const {
    if (!isKnown(row))
        return {};
    switch (unit) {
    case Unit::Numeral:
    case Unit::Text: return printable(texts[row]);
    case Unit::Count: return formatCount(numbers[row]);
    case Unit::Bytes: return formatBytes(numbers[row]);
    case Unit::Length: return formatDuration(Duration(numbers[row]));
    case Unit::Time: return formatSeconds(timestampFromNs(numbers[row]));
    case Unit::Priority: return priorityText(static_cast<int>(numbers[row]));
    case Unit::Id: break;
    }
    return std::to_string(numbers[row]);
}

const FigureColumn* FigureTable::find(std::string_view key) const {
    const auto found = std::ranges::find(columns, key, &FigureColumn::key);
    return found == columns.end() ? nullptr : &*found;
}

std::vector<std::uint32_t> FigureTable::ranking() const {
    std::vector<std::uint32_t> rows(size());
    std::iota(rows.begin(), rows.end(), 0);
    if (const FigureColumn* column = find(rankedBy))
        std::ranges::stable_sort(rows,
                                 [&](std::uint32_t row, std::uint32_t other) { return column->isLess(other, row); });
    return rows;
}

std::string FigureTable::csv(std::span<const std::uint32_t> rows, char separator) const {
    std::string out;
    for (const FigureColumn& column : columns)
        out += csvText(column.key) + (&column == &columns.back() ? '\n' : separator);
    for (const std::uint32_t row : rows) {
        for (const FigureColumn& column : columns) {
            if (column.isKnown(row) && column.isText())
                out += column.unit == Unit::Text ? csvText(column.texts[row]) : column.texts[row];
            else if (column.isKnown(row))
                appendNumber(out, column.numbers[row]);
            out += &column == &columns.back() ? '\n' : separator;
        }
    }
    return out;
}

std::string FigureTable::json(std::string_view indent) const {
    std::vector<std::string> keys;
    for (const FigureColumn& column : columns) {
        appendJsonString(keys.emplace_back(keys.empty() ? "" : ", "), column.key);
        keys.back() += ": ";
    }
    std::string out = "[";
    for (std::size_t row = 0; row < size(); ++row) {
        out.append(row == 0 ? "\n" : ",\n").append(indent).append("{");
        for (std::size_t index = 0; index < columns.size(); ++index) {
            const FigureColumn& column = columns[index];
            out += keys[index];
            if (!column.isKnown(row))
                out += "null";
            else if (column.unit == Unit::Numeral)
                out += column.texts[row];
            else if (column.isText())
                appendJsonString(out, column.texts[row]);
            else
                appendNumber(out, column.numbers[row]);
        }
        out += '}';
    }
    return out + ']';
}

} // namespace weft
