#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <vector>

namespace weft::ctf {

/// What the headers of a stream's packets say and the library keeps to itself. Only LTTng's layouts are known. The
/// files are read when the first question is asked.
class LttngPackets {
public:
    struct Facts {
        /// The bytes that were still free when the packet was closed, or fewer.
        std::uint64_t room = 0;
        /// Both since the packet before, in whichever file that lies.
        std::uint32_t discardedEvents = 0;
        bool packetsAreMissing = false;
    };

    explicit LttngPackets(std::vector<std::filesystem::path> files) : files_(std::move(files)) {}

    /// Of the packet that begins at this value of the clock.
    std::optional<Facts> find(std::uint64_t beginCycles);

private:
    struct Header {
        std::uint64_t beginCycles = 0;
        std::uint64_t contentBytes = 0;
        std::uint64_t packetBytes = 0;
        std::optional<std::uint64_t> number;
        /// The 8 bytes that begin with the counter, which is a `long` of the traced machine.
        std::uint64_t discarded = 0;
    };

    static std::optional<Header> parse(std::string_view packet);
    void readHeaders(std::string_view file);

    std::vector<std::filesystem::path> files_;
    std::map<std::uint64_t, Header> headers_;
    /// A packet that was flushed is stored without most of its free room.
    std::uint64_t largestPacket_ = 0;
};

} // namespace weft::ctf
