#pragma once

#include "core/base/time.hpp"
#include "core/filter/expression.hpp"
#include "core/wording/value_names.hpp"

#include <absl/container/flat_hash_map.h>

namespace weft {

/// Some of the 64-bit integers, by their bits.
class IntegerSet {
public:
    /// The `span` after `low` belong too. They wrap around, so one form serves signed and unsigned ranges.
    struct Range {
        std::uint64_t low = 0;
        std::uint64_t span = 0;

        bool contains(std::uint64_t bits) const { return bits - low <= span; }
    };

    void add(std::uint64_t low, std::uint64_t span) { ranges_.push_back({low, span}); }

    void add(const IntegerSet& other) { ranges_.insert(ranges_.end(), other.ranges_.begin(), other.ranges_.end()); }

    bool contains(std::uint64_t bits) const {
        for (const Range& range : ranges_)
            if (range.contains(bits))
                return true;
        return false;
    }

    std::optional<Range> onlyRange() const { return ranges_.size() == 1 ? std::optional(ranges_[0]) : std::nullopt; }

private:
    std::vector<Range> ranges_;
};

/// Decides one Test or PlainText for a value.
class Comparison {
public:
    /// `test` outlives it. `trace` gives times their meaning.
    Comparison(const Expression& test, TimeRange trace);

    /// Whether it has a word or a pattern, which could mean the name of an integer.
    bool asksForNames() const;
    /// Lets names stand for their values.
    void learnNames(std::span<const EnumLabel> labels, Naming naming);
    /// The values are results of calls, whose errors are negative even where the field is unsigned.
    void expectResults();
    /// The values are names of threads, so one that the kernel has cut short passes for the whole.
    void expectThreadNames() { readsThreadNames_ = true; }

    /// What the trace does not tell passes no test.
    bool accepts(const SubjectValue& value);
    bool accepts(std::string_view text);

    bool accepts(std::uint64_t bits, bool isSigned) {
        if (test_->pattern)
            return matchesInteger(bits, isSigned) != negated_;
        return (isSigned ? signed_ : unsigned_).contains(bits) != negated_;
    }

    /// Calls `take(row)` for each of the first `rows` integers that accepts() does.
    template <class Integers, class Take>
    void select(const Integers integers, std::uint32_t rows, bool isSigned, Take take) {
        const auto selectBy = [&](auto test) {
            for (std::uint32_t row = 0; row < rows; ++row)
                if (test(integers[row]))
                    take(row);
        };
        // The usual case is a loop in registers.
        if (const auto range = (isSigned ? signed_ : unsigned_).onlyRange(); range && !test_->pattern)
            selectBy(
                [only = *range, negated = negated_](std::uint64_t bits) { return only.contains(bits) != negated; });
        else
            selectBy([&](std::uint64_t bits) { return accepts(bits, isSigned); });
    }

    /// It asks that a value is not something.
    bool isNegated() const { return negated_; }

private:
    bool acceptsReal(double real) const;
    bool matchesInteger(std::uint64_t bits, bool isSigned);
    bool matches(std::string_view text);
    bool isCutFromValue(std::string_view name) const;

    const Expression* test_;
    bool negated_;
    bool readsThreadNames_ = false;
    IntegerSet signed_;
    IntegerSet unsigned_;
    std::vector<double> reals_;
    /// Few texts make up most of a trace, and a lookup costs less than a pattern.
    absl::flat_hash_map<std::string, bool> matched_;
};

} // namespace weft
