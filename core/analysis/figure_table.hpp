#pragma once

#include "core/base/ids.hpp"
#include "core/base/time.hpp"
#include "core/state/vocabulary.hpp"

#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace weft {

/// Stands for a figure that the trace does not tell.
constexpr std::int64_t unknownFigure = std::numeric_limits<std::int64_t>::min();

enum class Unit : std::uint8_t {
    Text,
    Numeral, ///< A number that is kept as its text, since it need not be a signed integer.
    Id,
    Count,
    Bytes,
    Length, ///< Of time, in nanoseconds.
    Time,
    Priority, ///< On the kernel's scale.
};

struct ColumnTitle {
    /// In JSON and CSV.
    std::string key;
    std::string title;
    Unit unit = Unit::Text;
    /// Left out where there is little room.
    bool isDetail = false;
};

struct FigureColumn : ColumnTitle {
    /// A row each, in one of these. An empty text is unknown.
    std::vector<std::int64_t> numbers;
    std::vector<std::string> texts;

    bool isText() const { return unit == Unit::Text || unit == Unit::Numeral; }
    bool isKnown(std::size_t row) const { return isText() ? !texts[row].empty() : numbers[row] != unknownFigure; }
    /// For people, and safe on a terminal. Empty if unknown.
    std::string display(std::size_t row) const;
    /// Unknown values come first.
    bool isLess(std::size_t row, std::size_t other) const {
        return isText() ? texts[row] < texts[other] : numbers[row] < numbers[other];
    }
};

/// What a row is about, where that is a thread or a CPU.
struct RowSubject {
    ThreadId thread = ThreadId::None;
    CpuId cpu = CpuId::None;
};

/// A result that both the window and the command line can show without knowing what it is about.
struct FigureTable {
    static constexpr std::uint32_t noParent = 0xFFFFFFFF;

    std::string name;
    std::string title;
    std::vector<FigureColumn> columns;
    /// A row each.
    std::vector<RowSubject> subjects;
    /// A row each if it is a tree, in which a row comes before those under it.
    std::vector<std::uint32_t> parents;
    /// The key of the column that tells which rows matter most. Empty to keep their order.
    std::string rankedBy;
    /// Why it has no rows, if that is for lack of these events.
    std::optional<Topic> lacks;

    std::size_t size() const { return subjects.size(); }
    /// Null if there is none.
    const FigureColumn* find(std::string_view key) const;
    /// The rows' numbers, the highest in `rankedBy` first.
    std::vector<std::uint32_t> ranking() const;
    /// With a header. Times are in nanoseconds.
    std::string csv(std::span<const std::uint32_t> rows, char separator = ',') const;
    /// An array with an object per row, each on a line that starts with `indent`.
    std::string json(std::string_view indent) const;
};

/// Fills a table column by column from a list of rows.
template <class Row>
class TableBuilder {
public:
    TableBuilder(FigureTable& table, const std::vector<Row>& rows) : table_(table), rows_(rows) {
        table.subjects.resize(rows.size());
    }

    /// `get(row)` gives a text, an integer, a Duration or a Timestamp, or an optional one of the latter.
    template <class Get>
    void add(ColumnTitle title, Get get) {
        FigureColumn column{std::move(title)};
        if constexpr (std::is_convertible_v<std::invoke_result_t<Get, const Row&>, std::string_view>) {
            column.texts.reserve(rows_.size());
            for (const Row& row : rows_)
                column.texts.emplace_back(std::invoke(get, row));
        } else {
            column.numbers.reserve(rows_.size());
            for (const Row& row : rows_)
                column.numbers.push_back(numberOf(std::invoke(get, row)));
        }
        table_.columns.push_back(std::move(column));
    }

    template <class Get>
    void setSubjects(Get get) {
        for (std::size_t row = 0; row < rows_.size(); ++row)
            table_.subjects[row] = get(rows_[row]);
    }

private:
    static std::int64_t numberOf(std::integral auto value) { return static_cast<std::int64_t>(value); }
    static std::int64_t numberOf(Duration value) { return value.count(); }
    static std::int64_t numberOf(Timestamp value) { return toNs(value); }
    template <class Value>
    static std::int64_t numberOf(const std::optional<Value>& value) {
        return value ? numberOf(*value) : unknownFigure;
    }

    FigureTable& table_;
    const std::vector<Row>& rows_;
};

} // namespace weft
