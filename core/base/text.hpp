#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weft {

/// Appends `text` as a JSON string. Bytes that are not UTF-8 become U+FFFD.
void appendJsonString(std::string& out, std::string_view text);

/// Appends `text` in double quotes, with control characters and stray bytes as escapes.
void appendQuoted(std::string& out, std::string_view text);

/// `text` with the escapes of appendQuoted() and no quotes: one line that is safe to show on a terminal.
std::string printable(std::string_view text);

/// One CSV cell that a spreadsheet reads as this text, never as a formula.
std::string csvText(std::string_view text);

/// `11,840,857`
std::string formatCount(std::uint64_t count);

/// `344.1 MB`
std::string formatBytes(std::uint64_t bytes);

} // namespace weft
