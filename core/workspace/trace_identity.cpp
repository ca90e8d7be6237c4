#include "core/workspace/trace_identity.hpp"

#include "core/requests/index.hpp"
#include "core/requests/job.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <thread>

namespace weft {

namespace {

/// Users' files are named by this, so it must give the same in every release. It takes only what the trace itself
/// says, and nothing that changes when a recording grows or loses its end.
std::string identityOf(const Index& index, std::size_t trace, Timestamp begin) {
    const std::string facts = fmt::format("{}\n{}\n{}", index.store.traces()[trace]->description.clockIdentity,
                                          index.bindings.profile(trace).isKernel ? "kernel" : "user", toNs(begin));
    const XXH128_hash_t hash = XXH3_128bits(facts.data(), facts.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

/// The earliest time that a stream covers. Empty while some stream has yet to tell.
std::optional<Timestamp> beginOf(const StoredTrace& trace) {
    Timestamp begin = Timestamp::max();
    for (const StoredStream& stream : trace.streams) {
        if (!stream.blocks.empty())
            begin = std::min(begin, stream.blocks.front().summary.range.begin);
        else if (!stream.ended)
            return std::nullopt;
    }
    return begin;
}

} // namespace

Ticket requestTraceIdentity(Scheduler& scheduler, Receiver<TraceIdentity> receive) {
    // In the background, so that the reading goes on while it waits.
    return submitSteps(scheduler, Priority::Background, [receive = std::move(receive)](Chunk& chunk) {
        const Index& index = chunk.index();
        std::vector<std::pair<bool, std::string>> parts;
        for (std::size_t trace = 0; trace < index.store.traces().size(); ++trace) {
            const std::optional<Timestamp> begin = beginOf(*index.store.traces()[trace]);
            // No event was read then, and a name made of fewer streams might not be the trace's.
            if (!begin && index.stopped) {
                chunk.deliver(receive, TraceIdentity());
                return true;
            }
            if (!begin) {
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
                return false;
            }
            if (*begin != Timestamp::max())
                parts.emplace_back(!index.bindings.profile(trace).isKernel, identityOf(index, trace, *begin));
        }
        std::ranges::sort(parts);
        parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
        TraceIdentity identity;
        for (auto& part : parts)
            identity.parts.push_back(std::move(part.second));
        chunk.deliver(receive, std::move(identity));
        return true;
    });
}

} // namespace weft
