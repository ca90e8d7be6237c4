#pragma once

#include "core/decoder/ctf/staging.hpp"
#include "core/decoder/trial.hpp"

namespace weft::ctf {

/// A stream as its first packet shows it.
struct OutlinedStream {
    std::string portName;
    /// The number of the first of its staged files.
    std::size_t file = 0;
    std::uint32_t channel = 0;
    /// If its packets say which stream of the channel they belong to, so that several files can make up one.
    std::optional<std::uint64_t> id;
    std::optional<std::uint32_t> cpu;
    std::optional<Timestamp> begin;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(portName, file, channel, id, cpu, begin);
    }
};

struct Outline {
    /// Without its streams, and with numbers for the names of channels.
    TraceDescription description;
    /// One for each port of a Graph.
    std::vector<OutlinedStream> streams;
    std::map<std::string, TimeRange> rangesByPort;
};

enum class Ranges : bool { Skip, Query };

/// Opens a folder in another process. If that succeeds, it is safe to open it here. Throws OpenError with the reason.
Outline outline(const StagedFolder& folder, std::uint64_t bytes, Ranges ranges = Ranges::Skip);
std::optional<Outline> tryOutline(const StagedFolder& folder, std::uint64_t bytes);

} // namespace weft::ctf
