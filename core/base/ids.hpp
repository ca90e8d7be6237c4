#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

namespace weft {

/// An event's number in the merged order of all streams, from 0.
enum class Position : std::uint64_t {};

/// One life of a thread, numbered in order of appearance. TIDs cannot serve: they are reused, and exec changes them.
enum class ThreadId : std::uint32_t { None = 0xFFFFFFFF };

/// A CPU among those of all hosts: see makeCpuId().
enum class CpuId : std::uint32_t { None = 0xFFFFFFFF };

enum class HostId : std::uint32_t {};
enum class StreamId : std::uint32_t {};

/// An event type among those of all open traces.
enum class TypeId : std::uint32_t {};

/// A text in the `NameTable`: the name of a thread, call, handler, file or device.
enum class NameId : std::uint32_t { None = 0 };

/// A thread or process number as the kernel gives it.
using Tid = std::int32_t;

/// The number behind an id, for use as an index.
template <class Id>
requires std::is_enum_v<Id>
constexpr auto raw(Id id) {
    return static_cast<std::underlying_type_t<Id>>(id);
}

template <class Id>
requires std::is_enum_v<Id>
constexpr Id idAt(std::size_t index) {
    return static_cast<Id>(index);
}

/// The most that a Linux kernel can be built for.
constexpr std::uint32_t maxCpus = 8192;

constexpr CpuId makeCpuId(HostId host, std::uint32_t number) {
    return CpuId{raw(host) * maxCpus + number};
}

constexpr HostId hostOf(CpuId cpu) {
    return HostId{raw(cpu) / maxCpus};
}

/// The kernel's own number for the CPU.
constexpr std::optional<std::uint32_t> numberOf(CpuId cpu) {
    return cpu == CpuId::None ? std::nullopt : std::optional(raw(cpu) % maxCpus);
}

constexpr Position operator+(Position position, std::uint64_t events) {
    return Position{raw(position) + events};
}

constexpr Position operator-(Position position, std::uint64_t events) {
    return Position{raw(position) - events};
}

} // namespace weft
