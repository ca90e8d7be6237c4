#pragma once

#include <algorithm>
#include <string_view>

// The marks by which the files of LTTng 0.x are known.

namespace weft {

constexpr std::size_t lttMagicOffset = 16;
constexpr std::string_view lttLittleEndianMagic{"\xed\xb7\xd6\x00", 4};
constexpr std::string_view lttBigEndianMagic{"\x00\xd6\xb7\xed", 4};

constexpr std::string_view lttMetadataName = "metadata_0";

/// Formats before 2.3 keep what describes their events in this folder.
constexpr std::string_view lttControlFolder = "control";

constexpr bool hasLttMagicAt(std::string_view bytes, std::size_t offset) {
    const std::string_view rest = bytes.substr(std::min(offset, bytes.size()));
    return rest.starts_with(lttLittleEndianMagic) || rest.starts_with(lttBigEndianMagic);
}

constexpr bool startsLikeLttStream(std::string_view head) {
    return hasLttMagicAt(head, lttMagicOffset);
}

} // namespace weft
