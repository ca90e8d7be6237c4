#include "core/filter/comparison.hpp"

#include "core/base/time_text.hpp"
#include "core/state/thread.hpp"

#include <absl/numeric/int128.h>
#include <absl/strings/ascii.h>
#include <re2/re2.h>

#include <algorithm>
#include <limits>

namespace weft {

namespace {

using Wide = absl::int128;

constexpr std::size_t mostTextsRemembered = 1024;
constexpr std::size_t longestTextRemembered = 64;

/// For Unequal it tells whether they are equal, since that relation is a negation of the whole list.
template <class Value>
bool holds(const Value& left, Relation relation, const Value& right) {
    switch (relation) {
    case Relation::Less: return left < right;
    case Relation::AtMost: return left <= right;
    case Relation::Greater: return left > right;
    case Relation::AtLeast: return left >= right;
    default: return left == right;
    }
}

/// Adds the Integers that stand in `relation` to a number, which lies from `floor` to `ceiling`.
template <class Integer>
void addRelated(IntegerSet& set, Relation relation, Wide floor, Wide ceiling) {
    const Wide least = std::numeric_limits<Integer>::min();
    const Wide most = std::numeric_limits<Integer>::max();
    Wide low = least;
    Wide high = most;
    switch (relation) {
    case Relation::Less: high = ceiling - 1; break;
    case Relation::AtMost: high = floor; break;
    case Relation::Greater: low = floor + 1; break;
    case Relation::AtLeast: low = ceiling; break;
    default: low = ceiling; high = floor;
    }
    low = std::max(low, least);
    high = std::min(high, most);
    if (low <= high)
        set.add(absl::Int128Low64(low), absl::Int128Low64(high - low));
}

Wide timeOf(const std::string& text, TimeRange trace) {
    try {
        return toNs(parseTime(text, trace));
    } catch (const InputError&) {
        // The parser has checked its form, so it lies further from this trace's start than a time can.
        return toNs(Timestamp::max());
    }
}

} // namespace

Comparison::Comparison(const Expression& test, TimeRange trace)
    : test_(&test), negated_(test.relation == Relation::Unequal || test.relation == Relation::MatchesNot) {
    for (const std::string& text : test.values) {
        if (typeOf(test.subject.kind) == SubjectType::Time) {
            const Wide time = timeOf(text, trace);
            addRelated<std::int64_t>(signed_, test.relation, time, time);
        } else if (const std::optional<Number> number = Number::parse(text)) {
            const Wide inner = number->magnitude;
            const Wide outer = inner + (number->hasFraction ? 1 : 0);
            const Wide floor = number->negative ? -outer : inner;
            const Wide ceiling = number->negative ? -inner : outer;
            addRelated<std::uint64_t>(unsigned_, test.relation, floor, ceiling);
            // A negative value that is shown in hexadecimal is typed as its bits.
            const Wide bits = static_cast<std::int64_t>(number->magnitude);
            if (number->hexadecimal && !number->negative && test.relation <= Relation::Unequal)
                addRelated<std::int64_t>(signed_, test.relation, bits, bits);
            else
                addRelated<std::int64_t>(signed_, test.relation, floor, ceiling);
            reals_.push_back(number->real);
        }
    }
}

bool Comparison::asksForNames() const {
    const auto isWord = [](const std::string& value) { return !Number::parse(value); };
    return test_->pattern || (test_->relation <= Relation::Unequal && std::ranges::any_of(test_->values, isWord));
}

void Comparison::learnNames(std::span<const EnumLabel> labels, Naming naming) {
    for (const EnumLabel& label : labels) {
        const auto spells = [&](const std::string& value) { return spellsName(value, label.name, naming); };
        if (test_->pattern ? matches(label.name) : std::ranges::any_of(test_->values, spells)) {
            signed_.add(label.low, label.high - label.low);
            unsigned_.add(label.low, label.high - label.low);
        }
    }
}

void Comparison::expectResults() {
    if (test_->relation > Relation::Unequal)
        unsigned_ = signed_;
    else if (std::ranges::any_of(reals_, [](double value) { return value < 0; }))
        unsigned_.add(signed_);
}

bool Comparison::accepts(const SubjectValue& value) {
    if (const auto* integer = std::get_if<std::int64_t>(&value))
        return accepts(static_cast<std::uint64_t>(*integer), true);
    if (const auto* text = std::get_if<std::string_view>(&value))
        return accepts(*text);
    if (const auto* bits = std::get_if<std::uint64_t>(&value))
        return accepts(*bits, false);
    const auto* real = std::get_if<double>(&value);
    return real && acceptsReal(*real);
}

bool Comparison::accepts(std::string_view text) {
    if (readsThreadNames_ && text.size() == longestThreadName && isCutFromValue(text))
        return !negated_;
    if (test_->pattern)
        return matches(text) != negated_;
    const auto related = [&](std::string_view value) { return holds(text, test_->relation, value); };
    return std::ranges::any_of(test_->values, related) != negated_;
}

bool Comparison::isCutFromValue(std::string_view name) const {
    const std::string_view literal = std::string_view(test_->literal).substr(0, name.size());
    if (test_->kind == Expression::Kind::PlainText)
        return std::ranges::equal(literal, name, {}, absl::ascii_tolower, absl::ascii_tolower);
    const auto beginsSo = [&](const std::string& value) { return value.starts_with(name); };
    return literal == name || (test_->relation <= Relation::Unequal && std::ranges::any_of(test_->values, beginsSo));
}

bool Comparison::acceptsReal(double real) const {
    return std::ranges::any_of(reals_, [&](double value) { return holds(real, test_->relation, value); }) != negated_;
}

bool Comparison::matchesInteger(std::uint64_t bits, bool isSigned) {
    return (isSigned ? signed_ : unsigned_).contains(bits) ||
           matches(isSigned ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits));
}

bool Comparison::matches(std::string_view text) {
    const auto search = [&] { return RE2::PartialMatch({text.data(), text.size()}, *test_->pattern); };
    if (text.size() > longestTextRemembered)
        return search();
    const absl::string_view key(text.data(), text.size());
    if (const auto found = matched_.find(key); found != matched_.end())
        return found->second;
    if (matched_.size() == mostTextsRemembered)
        matched_.clear();
    return matched_[key] = search();
}

} // namespace weft
