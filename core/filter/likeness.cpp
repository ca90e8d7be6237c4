#include "core/filter/likeness.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace weft {

namespace {

/// Shorter ones are part of too many words.
constexpr std::size_t shortestPart = 3;

bool sameLetter(char one, char other) {
    return absl::ascii_tolower(one) == absl::ascii_tolower(other);
}

std::size_t lengthsApart(std::string_view one, std::string_view other) {
    return std::max(one.size(), other.size()) - std::min(one.size(), other.size());
}

std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t index = 1; index < row.size(); ++index) {
            const std::size_t changed = diagonal + (sameLetter(letter, to[index - 1]) ? 0 : 1);
            diagonal = row[index];
            row[index] = std::min({changed, row[index] + 1, row[index - 1] + 1});
        }
    }
    return row.back();
}

bool isPartOf(std::string_view part, std::string_view whole) {
    return part.size() >= shortestPart &&
           std::search(whole.begin(), whole.end(), part.begin(), part.end(), sameLetter) != whole.end();
}

} // namespace

std::optional<std::string_view> mistypedWord(std::string_view word, std::span<const std::string_view> known) {
    std::optional<std::string_view> nearest;
    std::size_t limit = word.size() > 4 ? 3 : 2;
    for (const std::string_view candidate : known) {
        if (lengthsApart(word, candidate) >= limit)
            continue;
        if (const std::size_t distance = editDistance(word, candidate); distance < limit) {
            nearest = candidate;
            limit = distance;
        }
    }
    return nearest;
}

std::optional<std::string_view> similarWord(std::string_view word, std::span<const std::string_view> known) {
    std::optional<std::string_view> nearest = mistypedWord(word, known);
    if (nearest)
        return nearest;
    for (const std::string_view candidate : known)
        if ((isPartOf(word, candidate) || (2 * candidate.size() >= word.size() && isPartOf(candidate, word))) &&
            (!nearest || lengthsApart(word, candidate) < lengthsApart(word, *nearest)))
            nearest = candidate;
    return nearest;
}

} // namespace weft
