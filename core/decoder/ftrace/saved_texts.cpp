#include "core/decoder/ftrace/saved_texts.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

namespace weft::ftrace {

namespace {

std::vector<std::string> linesOf(std::string_view text) {
    return absl::StrSplit(absl::string_view(text.data(), text.size()), '\n');
}

} // namespace

std::map<std::int32_t, std::string> parseThreadNames(std::string_view text) {
    static const RE2 entry(R"((\d+) (.+))", RE2::Latin1);
    std::map<std::int32_t, std::string> names;
    for (const std::string& line : linesOf(text)) {
        std::int32_t tid = 0;
        std::string name;
        if (RE2::FullMatch(line, entry, &tid, &name) && tid != 0 && name != "<...>" && name != "<idle>" &&
            name != "<XXX>")
            names[tid] = std::move(name);
    }
    return names;
}

KernelStrings parseKernelStrings(std::string_view text) {
    static const RE2 entry(R"re(0x([[:xdigit:]]+) : "(.*?)(?:\\n)?")re", RE2::Latin1);
    KernelStrings strings;
    for (const std::string& line : linesOf(text)) {
        std::uint64_t address = 0;
        std::string string;
        if (RE2::FullMatch(line, entry, RE2::Hex(&address), &string))
            strings.try_emplace(address, std::move(string));
    }
    return strings;
}

BufferLosses parseLosses(std::string_view text) {
    static const RE2 entry(R"(([^:]+): (.*))", RE2::Latin1);
    BufferLosses losses;
    BufferLosses::key_type place;
    for (const std::string& line : linesOf(text)) {
        std::string key;
        std::string value;
        std::uint64_t number = 0;
        if (!RE2::FullMatch(line, entry, &key, &value))
            continue;
        if (key == "Buffer")
            place.first = value;
        else if (!absl::SimpleAtoi(value, &number))
            continue;
        else if (key == "CPU")
            place.second = static_cast<std::uint32_t>(number);
        else if (number > 0 && (key == "overrun" || key == "commit overrun"))
            losses[place].overwritten += number;
        else if (number > 0 && key == "dropped events")
            losses[place].dropped += number;
    }
    return losses;
}

} // namespace weft::ftrace
