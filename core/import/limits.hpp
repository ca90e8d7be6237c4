#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>

// What a trace may hold. docs/formats.md states the same figures.

namespace weft::limits {

constexpr std::size_t streams = 65'536;
constexpr std::uint32_t cpus = 8'192;
constexpr std::size_t nesting = 64;
constexpr std::size_t fieldBytes = 64'000'000;
constexpr std::uint64_t metadataBytes = 256'000'000;
constexpr unsigned damagedPacketsPerStream = 100;
/// One wrong length can make a library allocate without end.
constexpr std::uint64_t decoderMemoryBytes = 4'000'000'000;

constexpr std::size_t archiveEntries = 1'000'000;

/// Traces pack to a tenth or a twentieth, and small ones that are mostly padding to far less.
constexpr std::uint64_t unpackedBytes(std::uint64_t archiveBytes) {
    return std::clamp<std::uint64_t>(archiveBytes * 1000, 2'000'000'000, 200'000'000'000);
}

/// What a library may compute to open the smallest trace. It grows as silence() does.
constexpr std::chrono::seconds leastCpuTime(2);

/// How long a decoder may go without a sign of life, not counting waits for the disk. Libraries look at every packet
/// before they return from opening a trace, so this grows with its size.
constexpr std::chrono::seconds silence(std::uint64_t traceBytes) {
    return std::chrono::seconds(10 + traceBytes / 20'000'000);
}

} // namespace weft::limits
