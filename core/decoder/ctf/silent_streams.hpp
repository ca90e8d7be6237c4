#pragma once

#include "core/store/schema.hpp"

#include <filesystem>
#include <span>

namespace weft::ctf {

/// The streams of which there is no packet: a quiet CPU's file is empty until its first flush. Their channel and CPU
/// are taken from the names of `files`, and a channel of `trace` that has no other stream gets its name from them.
std::vector<StreamDescription> silentStreams(std::span<const std::filesystem::path> files, TraceDescription& trace);

} // namespace weft::ctf
