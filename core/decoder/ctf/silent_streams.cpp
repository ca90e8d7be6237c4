#include "core/decoder/ctf/silent_streams.hpp"

#include "core/decoder/ctf/staging.hpp"

#include <algorithm>
#include <set>

namespace weft::ctf {

namespace {

enum class Naming : std::uint8_t { Unknown, ByCpu, Other };

/// The one with the longest name that fits, or else one that has no name yet.
std::optional<std::uint32_t> channelFor(const std::filesystem::path& file, std::vector<std::string>& channels,
                                        std::vector<Naming>& namings) {
    std::optional<std::uint32_t> found;
    for (std::uint32_t channel = 0; channel < channels.size(); ++channel)
        if (namings[channel] != Naming::Unknown && cpuInName(file, channels[channel]) &&
            (!found || channels[channel].size() > channels[*found].size()))
            found = channel;
    if (found)
        return namings[*found] == Naming::ByCpu ? found : std::nullopt;

    const auto unnamed = static_cast<std::uint32_t>(std::ranges::find(namings, Naming::Unknown) - namings.begin());
    const std::optional<std::string> name = shortestChannelName(file);
    if (unnamed == namings.size() || !name || !cpuInName(file, *name))
        return std::nullopt;
    channels[unnamed] = *name;
    namings[unnamed] = Naming::ByCpu;
    return unnamed;
}

} // namespace

std::vector<StreamDescription> silentStreams(std::span<const std::filesystem::path> files, TraceDescription& trace) {
    std::vector<Naming> namings(trace.channels.size());
    std::set<std::pair<std::uint32_t, std::optional<std::uint32_t>>> known;
    for (const StreamDescription& stream : trace.streams) {
        known.emplace(stream.channel, stream.cpu);
        const bool isByCpu = stream.cpu && cpuInName(stream.path, trace.channels[stream.channel]) == stream.cpu;
        Naming& naming = namings[stream.channel];
        naming = isByCpu && naming != Naming::Other ? Naming::ByCpu : Naming::Other;
    }
    std::vector<StreamDescription> streams;
    for (const std::filesystem::path& file : files) {
        const std::optional<std::uint32_t> channel = channelFor(file, trace.channels, namings);
        const std::optional<std::uint32_t> cpu = channel ? cpuInName(file, trace.channels[*channel]) : std::nullopt;
        if (cpu && known.emplace(*channel, cpu).second)
            streams.push_back({file, *channel, cpu});
    }
    return streams;
}

} // namespace weft::ctf
