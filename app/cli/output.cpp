#include "app/cli/output.hpp"

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/base/time_text.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <cstdio>

namespace weft {

bool print(std::string_view text) {
    return std::fwrite(text.data(), 1, text.size(), stdout) == text.size();
}

void printJson(const JsonValue& json) {
    print(json.dump(2, ' ', false, JsonValue::error_handler_t::replace) + '\n');
}

void finishOutput() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout))
        throw OpenError("The output could not be written in full.");
}

void complain(std::string_view message) {
    std::string text = "weft: ";
    for (const std::string& line : std::vector<std::string>(absl::StrSplit(std::string(message), '\n')))
        text += printable(line) + '\n';
    std::fputs(text.c_str(), stderr);
}

JsonValue jsonOf(std::optional<Timestamp> time) {
    return time ? JsonValue(toNs(*time)) : JsonValue();
}

JsonValue jsonOf(const std::string& text) {
    return text.empty() ? JsonValue() : JsonValue(text);
}

namespace {

template <class Value, class Format>
Cell numberCell(std::optional<Value> value, Format format) {
    Cell cell;
    cell.isNumber = true;
    if (value) {
        cell.text = format(*value);
        cell.csv = std::to_string(*value);
    }
    return cell;
}

} // namespace

Cell Cell::ofText(std::string_view text) {
    Cell cell;
    if (!text.empty()) {
        cell.text = printable(text);
        cell.csv = csvText(text);
    }
    return cell;
}

Cell Cell::ofId(std::optional<std::int64_t> id) {
    return numberCell(id, [](std::int64_t value) { return std::to_string(value); });
}

Cell Cell::ofCount(std::optional<std::uint64_t> count) {
    return numberCell(count, formatCount);
}

Cell Cell::ofBytes(std::optional<std::uint64_t> bytes) {
    return numberCell(bytes, formatBytes);
}

Cell Cell::ofTime(std::optional<Timestamp> time) {
    return numberCell(time ? std::optional(toNs(*time)) : std::nullopt,
                      [](std::int64_t ns) { return formatSeconds(timestampFromNs(ns)); });
}

void Table::print(OutputFormat format) const {
    if (format == OutputFormat::Csv)
        printCsv();
    else
        printText();
}

void Table::printCsv() const {
    std::string text;
    for (const Column& column : columns_)
        text += csvText(column.key) + (&column == &columns_.back() ? '\n' : ',');
    for (const std::vector<Cell>& row : rows_)
        for (const Cell& cell : row)
            text += cell.csv + (&cell == &row.back() ? '\n' : ',');
    weft::print(text);
}

void Table::printText() const {
    std::vector<Cell> header(columns_.size());
    std::vector<std::size_t> widths(columns_.size());
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        header[column].text = columns_[column].title;
        header[column].isNumber = !rows_.empty() && rows_.front()[column].isNumber;
        widths[column] = header[column].text.size();
        for (const std::vector<Cell>& row : rows_)
            widths[column] = std::max(widths[column], row[column].text.size());
    }
    const auto printRow = [&](const std::vector<Cell>& row) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column)
            line += fmt::format(fmt::runtime(row[column].isNumber ? "{:>{}}  " : "{:<{}}  "), row[column].text,
                                widths[column]);
        line.erase(line.find_last_not_of(' ') + 1);
        weft::print(line + '\n');
    };
    printRow(header);
    for (const std::vector<Cell>& row : rows_)
        printRow(row);
}

} // namespace weft
