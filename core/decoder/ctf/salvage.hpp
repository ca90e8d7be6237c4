#pragma once

#include "core/decoder/ctf/outline.hpp"
#include "core/decoder/ctf/packet_reader.hpp"

// The library refuses a whole trace for one cut file, and abandons a stream at its first bad packet. Shown one file at
// a time, in copies that begin after the damage and with an index that it does not question, it reads the rest.

namespace weft::ctf {

struct StreamFile {
    std::filesystem::path path;
    /// The library refuses it, because its packets do not follow one another up to its end.
    bool refused = false;
};

class Salvager {
public:
    Salvager(const CtfMetadata& metadata, std::filesystem::path scratch);

    /// Surveys the file from its first packet that can be opened.
    std::optional<Outline> probe(const std::filesystem::path& file) const;

    /// Reads all that is sound of a stream's files, from where `reader` has come to.
    void readRest(std::vector<StreamFile> files, PacketReader& reader, StreamWriter& writer) const;

private:
    class FileReading;

    /// A folder with some packets, and what the library finds in it.
    struct Pass {
        std::unique_ptr<StagedFolder> folder;
        Outline outline;
    };

    /// Copies the packets from the first of these offsets to the end of `bytes`.
    std::optional<Pass> stage(std::string_view bytes, std::span<const std::uint64_t> packetStarts) const;

    std::string metadata_;
    std::string uuid_;
    std::filesystem::path scratch_;
};

} // namespace weft::ctf
