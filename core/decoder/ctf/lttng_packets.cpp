#include "core/decoder/ctf/lttng_packets.hpp"

#include "core/decoder/integers.hpp"
#include "core/import/child_process.hpp"
#include "core/import/ctf_files.hpp"
#include "core/import/files.hpp"

#include <utility>

namespace weft::ctf {

namespace {

/// Offsets in a packet.
struct Layout {
    std::size_t times = 0;
    std::size_t sizes = 0;
    std::size_t discarded = 0;
    std::size_t wordBytes = 0;
    std::optional<std::size_t> number;
};

/// From version 2.1 on, from 2.8 on, and before both.
constexpr std::array layouts{Layout{24, 40, 56, 8}, Layout{32, 48, 72, 8, 64}, Layout{24, 44, 40, 4}};

} // namespace

std::optional<LttngPackets::Header> LttngPackets::parse(std::string_view packet) {
    constexpr std::size_t longestHeader = 80;
    if (packet.size() < longestHeader)
        return std::nullopt;
    const bool bigEndian = packet.starts_with(ctfStreamMagics[1]);
    for (const Layout& layout : layouts) {
        const auto load = [&](std::size_t offset, std::size_t size) {
            return loadInteger(&packet[offset], size, bigEndian);
        };
        const Header header{.beginCycles = load(layout.times, 8),
                            .contentBytes = load(layout.sizes, layout.wordBytes) / 8,
                            .packetBytes = load(layout.sizes + layout.wordBytes, layout.wordBytes) / 8,
                            .number = layout.number ? std::optional(load(*layout.number, 8)) : std::nullopt,
                            .discarded = load(layout.discarded, layout.wordBytes)};
        const std::uint64_t endCycles = load(layout.times + 8, 8);
        constexpr std::uint64_t smallestPacket = 4096;
        constexpr std::uint64_t largestPacket = std::uint64_t{1} << 32;
        if (header.contentBytes > 0 && header.contentBytes <= header.packetBytes &&
            header.packetBytes % smallestPacket == 0 && header.packetBytes <= largestPacket &&
            (header.beginCycles <= endCycles || endCycles == 0))
            return header;
    }
    return std::nullopt;
}

void LttngPackets::readHeaders(std::string_view file) {
    const std::string_view magic = ctfStreamMagics[file.starts_with(ctfStreamMagics[1]) ? 1 : 0];
    for (std::size_t at = file.find(magic); at != std::string_view::npos; keepAlive()) {
        const std::optional<Header> header = parse(file.substr(at));
        if (header) {
            headers_.insert_or_assign(header->beginCycles, *header);
            if (header->packetBytes <= file.size() - at)
                largestPacket_ = std::max(largestPacket_, header->packetBytes);
        }
        at = file.find(magic, at + (header ? header->packetBytes : 1));
    }
}

std::optional<LttngPackets::Facts> LttngPackets::find(std::uint64_t beginCycles) {
    for (const std::filesystem::path& file : std::exchange(files_, {}))
        readHeaders(MappedFile(file).bytes());
    const auto found = headers_.find(beginCycles);
    if (found == headers_.end())
        return std::nullopt;
    const Header& header = found->second;
    Facts facts{.room = std::max(largestPacket_, header.packetBytes) - header.contentBytes};
    if (found != headers_.begin()) {
        const Header& before = std::prev(found)->second;
        // A counter of 32 bits shares its word with the CPU's number, which does not change.
        const std::uint64_t difference = header.discarded - before.discarded;
        const auto low = static_cast<std::uint32_t>(difference);
        facts.discardedEvents = low != 0 ? low : static_cast<std::uint32_t>(difference >> 32);
        facts.packetsAreMissing = header.number && before.number && *header.number > *before.number + 1;
    }
    return facts;
}

} // namespace weft::ctf
