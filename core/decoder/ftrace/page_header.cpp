#include "core/decoder/ftrace/page_header.hpp"

#include "core/decoder/integers.hpp"

namespace weft::ftrace {

std::optional<std::uint64_t> missedBefore(std::string_view page, std::size_t longBytes, bool bigEndian) {
    // The page's time is followed by the length of its events, whose high bits are flags. The count follows the events.
    constexpr std::size_t timeBytes = 8;
    constexpr std::uint64_t missedFlag = 1U << 31;
    constexpr std::uint64_t countedFlag = 1U << 30;
    constexpr std::uint64_t lengthBits = (1U << 27) - 1;
    if ((longBytes != 4 && longBytes != 8) || page.size() < timeBytes + longBytes)
        return std::nullopt;
    const std::uint64_t word = loadInteger(&page[timeBytes], longBytes, bigEndian);
    if ((word & missedFlag) == 0)
        return std::nullopt;
    const std::size_t end = timeBytes + longBytes + (word & lengthBits);
    return (word & countedFlag) != 0 && end + longBytes <= page.size() ? loadInteger(&page[end], longBytes, bigEndian)
                                                                       : 0;
}

} // namespace weft::ftrace
