#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

// The texts that a trace.dat saves beside its events, as the kernel printed them.

namespace weft::ftrace {

/// From `saved_cmdlines`, without the kernel's placeholders.
std::map<std::int32_t, std::string> parseThreadNames(std::string_view text);

/// The kernel's constant strings, by address.
using KernelStrings = absl::flat_hash_map<std::uint64_t, std::string>;

/// From `printk_formats`.
KernelStrings parseKernelStrings(std::string_view text);

/// What one CPU's buffer had lost when the recording ended.
struct CpuLosses {
    /// Old events that made room for new ones.
    std::uint64_t overwritten = 0;
    /// New events that found the buffer full.
    std::uint64_t dropped = 0;
};

/// By instance and CPU. The top buffer's name is empty.
using BufferLosses = std::map<std::pair<std::string, std::uint32_t>, CpuLosses>;

/// From each CPU's `stats`, with the headings that trace-cmd gives them.
BufferLosses parseLosses(std::string_view text);

} // namespace weft::ftrace
