#pragma once

#include "core/base/time.hpp"
#include "core/export/event_export.hpp"

#include <nlohmann/json.hpp>

namespace weft {

using JsonValue = nlohmann::ordered_json;

/// False if standard output takes no more.
bool print(std::string_view text);
void printJson(const JsonValue& json);
/// Throws OpenError if some output was lost.
void finishOutput();

/// Writes a message to standard error, with control characters other than line breaks escaped.
void complain(std::string_view message);

// What the trace does not tell is null.
template <class Value>
JsonValue jsonOf(const std::optional<Value>& value) {
    return value ? JsonValue(*value) : JsonValue();
}
JsonValue jsonOf(std::optional<Timestamp> time);
JsonValue jsonOf(const std::string& text);

/// One value in a table: as people read it, and as a spreadsheet does.
struct Cell {
    std::string text = "?";
    std::string csv;
    bool isNumber = false;

    /// Unknown.
    Cell() = default;
    /// Empty for unknown.
    static Cell ofText(std::string_view text);
    /// An id, without grouped digits.
    static Cell ofId(std::optional<std::int64_t> id);
    static Cell ofCount(std::optional<std::uint64_t> count);
    static Cell ofBytes(std::optional<std::uint64_t> bytes);
    static Cell ofTime(std::optional<Timestamp> time);
};

/// Prints aligned columns, or CSV.
class Table {
public:
    struct Column {
        std::string title;
        /// The header in CSV.
        std::string key;
    };

    explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

    void add(std::vector<Cell> row) { rows_.push_back(std::move(row)); }
    void print(OutputFormat format) const;

private:
    void printText() const;
    void printCsv() const;

    std::vector<Column> columns_;
    std::vector<std::vector<Cell>> rows_;
};

} // namespace weft
