#include "core/requests/shared_pass.hpp"

#include "core/requests/replay.hpp"

namespace weft {

namespace {

constexpr std::uint64_t eventsPerChunk = 8192;

struct Rider {
    QueuedRequest* request;
    Chunk chunk;
    bool ended = false;

    ReplayRequest& replay() const { return request->replay; }

    template <class Hook, class... Arguments>
    void call(const Hook& hook, const Arguments&... arguments) {
        if (hook)
            request->attempt([&] { hook(chunk, arguments...); });
    }
};

Position startOf(const QueuedRequest& request) {
    return std::get<Position>(request.replay.start);
}

void resolveStart(ReplayRequest& request, Replay& pass, std::uint64_t events) {
    if (const Timestamp* time = std::get_if<Timestamp>(&request.start)) {
        pass.seek(std::max(*time, Timestamp::min() + Duration(1)) - Duration(1));
        request.start = pass.position();
    }
    request.start = std::min(std::get<Position>(request.start), Position{events});
}

/// Runs until `end`, or until some rider has all that it wants.
void ride(Replay& pass, std::vector<Rider>& riders, Position end) {
    Timestamp until = Timestamp::max();
    for (const Rider& rider : riders) {
        until = std::min(until, rider.replay().endTime);
        end = std::min(
            {end, rider.replay().endPosition, pass.position() + std::min(rider.replay().count, eventsPerChunk)});
    }

    for (bool goOn = true; goOn && pass.position() < end;) {
        const Event* event = pass.next(until);
        if (!event) {
            for (Rider& rider : riders)
                rider.ended = rider.replay().endTime == until;
            break;
        }
        for (Rider& rider : riders)
            rider.call(rider.replay().beforeUpdate, *event);
        pass.apply();
        for (Rider& rider : riders) {
            ReplayRequest& replay = rider.replay();
            if (replay.afterUpdate)
                rider.request->attempt([&] { rider.ended = !replay.afterUpdate(rider.chunk, *event); });
            goOn &= !rider.ended && !rider.request->hasFailed();
            replay.start = pass.position();
            --replay.count;
        }
    }
    for (Rider& rider : riders)
        rider.ended |= pass.atEnd() || rider.replay().count == 0 || pass.position() >= rider.replay().endPosition;
}

/// Where the pass itself cannot go on, all who ride it fail. False if they did.
template <class Work>
bool attemptForAll(std::vector<Rider>& riders, Work work) {
    try {
        work();
        return true;
    } catch (const IndexDamaged&) {
        throw;
    } catch (const std::exception& error) {
        for (const Rider& rider : riders)
            rider.request->fail(error);
        return false;
    }
}

} // namespace

void runSharedPass(const Index& index, Replay& pass, std::span<QueuedRequest* const> requests, Priority priority) {
    Position start{index.events};
    for (QueuedRequest* request : requests) {
        request->attempt([&] { resolveStart(request->replay, pass, index.events); });
        if (request->hasFailed())
            return;
        if (request->priority == priority)
            start = std::min(start, startOf(*request));
    }

    std::vector<Rider> riders;
    Position end = start + eventsPerChunk;
    for (QueuedRequest* request : requests) {
        if (startOf(*request) == start)
            riders.push_back({request, Chunk(index, pass, Chunk::Clock::now())});
        else if (startOf(*request) > start)
            end = std::min(end, startOf(*request));
    }
    if (pass.position() != start && !attemptForAll(riders, [&] { pass.seek(start); }))
        return;

    for (Rider& rider : riders) {
        if (!std::exchange(rider.request->begun, true))
            rider.call(rider.replay().beforeRequest);
        rider.call(rider.replay().beforeChunk);
    }
    // Damage ends the chunk like any other limit, and the requests go on from there after the rebuild.
    std::exception_ptr damage;
    try {
        attemptForAll(riders, [&] { ride(pass, riders, end); });
    } catch (const IndexDamaged&) {
        damage = std::current_exception();
    }
    for (Rider& rider : riders) {
        rider.call(rider.replay().afterChunk);
        if (rider.ended)
            rider.call(rider.replay().afterRequest);
        rider.request->done = rider.ended || rider.request->hasFailed();
        rider.request->collect(rider.chunk);
    }
    if (damage)
        std::rethrow_exception(damage);
}

} // namespace weft
