#include "core/base/time_text.hpp"

#include "core/base/errors.hpp"
#include "core/base/text.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

namespace weft {

namespace {

constexpr std::int64_t nsPerSecond = 1'000'000'000;

absl::Time toAbsl(Timestamp time) {
    return absl::FromUnixNanos(toNs(time));
}

/// Empty if it is too far from 1970 for 64 bits of nanoseconds.
std::optional<Timestamp> fromAbsl(absl::Time time) {
    const std::int64_t ns = absl::ToUnixNanos(time);
    if (absl::AbsDuration(absl::FromUnixNanos(ns) - time) >= absl::Nanoseconds(1))
        return std::nullopt;
    return timestampFromNs(ns);
}

/// A number with a unit, or without one for seconds.
std::optional<absl::Time> after(absl::Time origin, std::string text) {
    absl::StrReplaceAll({{" ", ""}, {"µs", "us"}, {"μs", "us"}}, &text);
    if (!text.empty() && absl::ascii_isdigit(text.back()))
        text += 's';
    absl::Duration duration;
    if (!absl::ParseDuration(text, &duration))
        return std::nullopt;
    return origin + duration;
}

/// What a date and time can mean. That is two times in the hour that repeats when clocks are set back.
std::vector<absl::Time> meaningsOf(const std::string& text) {
    absl::Time time;
    const auto matches = [&](const std::string& format) { return absl::ParseTime(format, text, &time, nullptr); };
    for (const std::string format : {"%Y-%m-%d %H:%M:%E*S", "%Y-%m-%dT%H:%M:%E*S", "%Y-%m-%d %H:%M"}) {
        if (matches(format + "%Ez"))
            return {time};
        if (matches(format)) {
            const absl::TimeZone::CivilInfo written = absl::UTCTimeZone().At(time);
            const absl::TimeZone::TimeInfo local = absl::LocalTimeZone().At(written.cs);
            return {local.pre + written.subsecond, local.post + written.subsecond};
        }
    }
    return {};
}

/// A trace can run past midnight, so a time without a date is on the day that brings it closest to the trace.
std::optional<absl::Time> clockTime(const std::string& text, TimeRange trace) {
    const auto distance = [&](absl::Time time) {
        return std::max({toAbsl(trace.begin) - time, time - toAbsl(trace.end), absl::ZeroDuration()});
    };
    std::vector<absl::Time> meanings = meaningsOf(text);
    const absl::CivilDay first = absl::ToCivilDay(toAbsl(trace.begin), absl::LocalTimeZone());
    for (const absl::CivilDay day : {first, first + 1, first - 1})
        std::ranges::copy(meaningsOf(absl::FormatCivilTime(day) + ' ' + text), std::back_inserter(meanings));
    return meanings.empty() ? std::nullopt : std::optional(std::ranges::min(meanings, {}, distance));
}

std::optional<absl::Time> read(std::string text, TimeRange trace) {
    // Text that is pasted from a page or a chat brings these spaces.
    absl::StrReplaceAll({{"\u00a0", " "}, {"\u2009", " "}, {"\u202f", " "}, {"\u200b", ""}, {"\ufeff", ""}}, &text);
    absl::StripAsciiWhitespace(&text);
    if (text.starts_with('[') && text.ends_with(']'))
        text = text.substr(1, text.size() - 2);
    absl::StripAsciiWhitespace(&text);
    if (text.starts_with('+'))
        return after(toAbsl(trace.begin), text.substr(1));
    if (text.find(':') != std::string::npos)
        return clockTime(text, trace);
    if (text.empty() || !absl::ascii_isdigit(text.back()))
        return std::nullopt;
    return after(absl::UnixEpoch(), text);
}

bool liesWithin(const std::string& text, TimeRange trace) {
    const auto time = read(text, trace);
    return time && *time >= toAbsl(trace.begin) && *time <= toAbsl(trace.end);
}

/// Offers a number's nearest spelling that lies within the trace: with a `+`, in another unit, or with the point that
/// the nanoseconds of JSON lack. Empty if there is none.
std::string suggestionFor(std::string_view text, TimeRange trace) {
    const bool isRelative = text.starts_with('+');
    const std::string number(text.substr(isRelative ? 1 : 0));
    std::vector<std::string> spellings;
    if (std::int64_t ns = 0; absl::SimpleAtoi(number, &ns))
        spellings.push_back(formatSeconds(timestampFromNs(ns)));
    if (isRelative)
        spellings.push_back(number);
    for (const char* unit : {"s", "ms", "us", "ns"})
        spellings.push_back('+' + number + unit);
    const auto meant =
        std::ranges::find_if(spellings, [&](const std::string& spelling) { return liesWithin(spelling, trace); });
    if (meant == spellings.end())
        return {};
    return fmt::format(" Did you mean {}{}?", printable(*meant),
                       meant->starts_with('+') ? ", from the first event" : "");
}

} // namespace

Timestamp parseTime(std::string_view text, TimeRange trace) {
    if (const auto time = read(std::string(text), trace))
        if (const auto timestamp = fromAbsl(*time))
            return *timestamp;
    if (std::int64_t ns = 0; absl::SimpleAtoi(std::string(text), &ns) && !text.starts_with('+'))
        throw InputError(fmt::format("\"{}\" is not a time in seconds. For nanoseconds, write {}.", printable(text),
                                     formatSeconds(timestampFromNs(ns))));
    throw InputError(fmt::format("\"{}\" is not a time. Write +250ms (from the first event), {} or {}.",
                                 printable(text), formatSeconds(trace.begin), formatClock(trace.begin)));
}

bool isTime(std::string_view text) {
    return read(std::string(text), {}).has_value();
}

std::optional<std::string> explainOutside(std::string_view text, TimeRange trace) {
    if (liesWithin(std::string(text), trace))
        return std::nullopt;
    const auto format = text.find(':') == std::string_view::npos ? formatSeconds : formatDateAndClock;
    return fmt::format("{} is outside the trace.{} The trace lasts {}, from {} to {}.", printable(text),
                       suggestionFor(text, trace), formatDuration(trace.length()), format(trace.begin),
                       format(trace.end));
}

std::string formatSeconds(Timestamp time) {
    const std::int64_t ns = toNs(time);
    return fmt::format("{}{}.{:09}", ns < 0 ? "-" : "", std::abs(ns / nsPerSecond), std::abs(ns % nsPerSecond));
}

std::string formatClock(Timestamp time) {
    return absl::FormatTime("%H:%M:%E9S", toAbsl(time), absl::LocalTimeZone());
}

std::string formatDateAndClock(Timestamp time) {
    return absl::FormatTime("%Y-%m-%d %H:%M:%E9S", toAbsl(time), absl::LocalTimeZone());
}

std::string formatDuration(Duration duration) {
    constexpr std::array units{"ns", "µs", "ms", "s"};
    auto value = static_cast<double>(duration.count());
    std::size_t unit = 0;
    for (; unit + 1 < units.size() && std::abs(value) >= 999.95; ++unit)
        value /= 1000;
    return std::abs(value) >= 1000 ? fmt::format("{:.0f} s", value) : fmt::format("{:.4g} {}", value, units[unit]);
}

} // namespace weft
