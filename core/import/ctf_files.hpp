#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

// What can be told about the files of a CTF trace without decoding them.

namespace weft {

constexpr std::string_view ctfMetadataName = "metadata";
/// What a packet of events begins with, in either byte order.
constexpr std::array<std::string_view, 2> ctfStreamMagics{"\xc1\x1f\xfc\xc1", "\xc1\xfc\x1f\xc1"};

bool startsLikeCtfMetadata(std::string_view head);
bool startsLikeCtfStream(std::string_view head);

struct CtfMetadata {
    std::filesystem::path file;
    /// Out of its packets, and with the version comment that the library insists on.
    std::string text;

    bool isCtf2() const { return text.starts_with('\x1e'); }
    /// The 16 bytes that all chunks and copies of the trace share, or none.
    std::string uuid() const;
};

/// Throws OpenError if it is missing, empty or cut short.
CtfMetadata readCtfMetadata(const std::filesystem::path& folder);

} // namespace weft
