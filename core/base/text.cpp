#include "core/base/text.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>

namespace weft {

void appendJsonString(std::string& out, std::string_view text) {
    out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void appendQuoted(std::string& out, std::string_view text) {
    fmt::format_to(std::back_inserter(out), "{:?}", text);
}

std::string printable(std::string_view text) {
    std::string quoted;
    appendQuoted(quoted, text);
    return absl::StrReplaceAll(quoted.substr(1, quoted.size() - 2), {{"\\\"", "\""}, {"\\\\", "\\"}});
}

std::string csvText(std::string_view text) {
    std::string cell = printable(text);
    const std::size_t first = cell.find_first_not_of(' ');
    if (first != std::string::npos && std::string_view("=+-@").find(cell[first]) != std::string_view::npos)
        cell.insert(0, 1, '\'');
    if (cell.find_first_of(",;\"") == std::string::npos)
        return cell;
    return '"' + absl::StrReplaceAll(cell, {{"\"", "\"\""}}) + '"';
}

std::string formatCount(std::uint64_t count) {
    return fmt::format("{}", fmt::group_digits(count));
}

std::string formatBytes(std::uint64_t bytes) {
    constexpr std::array units{"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    auto value = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; value >= 1000; ++unit)
        value /= 1000;
    return fmt::format("{:.4g} {}", value, units[unit]);
}

} // namespace weft
