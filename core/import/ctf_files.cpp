#include "core/import/ctf_files.hpp"

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/import/files.hpp"
#include "core/import/limits.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>
#include <unistd.h>

#include <cstring>

namespace weft {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view littleEndianPacket = "\x57\x1d\xd1\x75";
constexpr std::string_view bigEndianPacket = "\x75\xd1\x1d\x57";
constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view versionComment = "/* CTF 1.8";

bool isPacketized(std::string_view bytes) {
    return bytes.starts_with(littleEndianPacket) || bytes.starts_with(bigEndianPacket);
}

std::optional<std::string> unpackText(std::string_view bytes) {
    const bool swapped = bytes.starts_with(bigEndianPacket);
    const auto bitsAsBytes = [&](std::size_t offset) -> std::size_t {
        std::uint32_t bits = 0;
        std::memcpy(&bits, bytes.data() + offset, sizeof bits);
        return (swapped ? __builtin_bswap32(bits) : bits) / 8;
    };
    std::string text;
    while (bytes.find_first_not_of('\0') != std::string_view::npos) {
        constexpr std::size_t majorVersionOffset = 35;
        const std::size_t header = bytes.size() > majorVersionOffset && bytes[majorVersionOffset] == 2 ? 44 : 37;
        if (bytes.size() < header || !isPacketized(bytes))
            return std::nullopt;
        const std::size_t content = bitsAsBytes(24);
        const std::size_t packet = bitsAsBytes(28);
        if (content < header || content > packet || content > bytes.size())
            return std::nullopt;
        // The earliest tracers wrote no version in the header, so their text begins two bytes sooner.
        const bool versioned = bytes[majorVersionOffset] == 1 || bytes[majorVersionOffset] == 2;
        const std::size_t start = versioned ? header : majorVersionOffset;
        text += bytes.substr(start, content - start);
        bytes.remove_prefix(std::min(packet, bytes.size()));
    }
    return text;
}

} // namespace

bool startsLikeCtfMetadata(std::string_view head) {
    static const RE2 declaration(R"(/\* CTF \d|\btypealias\s+integer\s*\{|\btrace\s*\{|^\x1e\s*\{)", RE2::Latin1);
    return isPacketized(head) || RE2::PartialMatch({head.data(), head.size()}, declaration);
}

bool startsLikeCtfStream(std::string_view head) {
    return head.starts_with(ctfStreamMagics[0]) || head.starts_with(ctfStreamMagics[1]);
}

std::string CtfMetadata::uuid() const {
    if (isCtf2()) {
        const auto preamble = nlohmann::json::parse(text.substr(1, text.find('\x1e', 1) - 1), nullptr, false);
        std::string bytes;
        if (preamble.contains("uuid"))
            for (const auto& byte : preamble["uuid"])
                if (byte.is_number_unsigned())
                    bytes += static_cast<char>(byte.get<unsigned>());
        return bytes;
    }
    static const RE2 attribute(R"re(\btrace\s*\{[^{}]*?\buuid\s*=\s*"([[:xdigit:]-]{36})")re", RE2::Latin1);
    std::string digits;
    RE2::PartialMatch(text, attribute, &digits);
    std::erase(digits, '-');
    std::string bytes;
    for (std::size_t at = 0; at < digits.size(); at += 2)
        bytes += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
    return bytes;
}

CtfMetadata readCtfMetadata(const fs::path& folder) {
    const fs::path file = folder / ctfMetadataName;
    const auto refusal = [&](std::string_view reason) {
        return OpenError(
            fmt::format("{} {}, and the trace's events cannot be read without it.", file.native(), reason));
    };
    if (access(folder.c_str(), X_OK) != 0)
        throw OpenError(fmt::format("{} cannot be read ({}), so any trace in it is left out.", folder.native(),
                                    std::strerror(errno)));
    if (access(file.c_str(), R_OK) != 0)
        throw refusal(errno == ENOENT ? "is missing" : fmt::format("cannot be read ({})", std::strerror(errno)));
    const std::uint64_t size = sizeOf(file);
    if (size > limits::metadataBytes)
        throw refusal("is larger than the limit of " + formatBytes(limits::metadataBytes));

    std::optional<std::string> text = readHead(file, size);
    if (isPacketized(*text))
        text = unpackText(*text);
    if (!text)
        throw refusal("is cut short or damaged");
    if (text->starts_with(byteOrderMark))
        text->erase(0, byteOrderMark.size());
    text->erase(text->find_last_not_of('\0') + 1);
    if (absl::StripAsciiWhitespace(*text).empty())
        throw refusal("is empty");

    CtfMetadata metadata{file, std::move(*text)};
    if (!metadata.isCtf2() && !metadata.text.starts_with(versionComment))
        metadata.text.insert(0, fmt::format("{} */ ", versionComment));
    return metadata;
}

} // namespace weft
