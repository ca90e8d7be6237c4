#include "core/scheduler/shared_pass.hpp"

#include "core/index/replay.hpp"

namespace weft {

namespace {

constexpr std::uint64_t eventsPerChunk = 8192;

struct PassMember {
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

/// Runs until `end`, or until some member has all that it wants.
void ride(Replay& pass, std::vector<PassMember>& members, Position end) {
    Timestamp until = Timestamp::max();
    for (const PassMember& member : members) {
        until = std::min(until, member.replay().endTime);
        end = std::min(
            {end, member.replay().endPosition, pass.position() + std::min(member.replay().count, eventsPerChunk)});
    }

    for (bool goOn = true; goOn && pass.position() < end;) {
        const Event* event = pass.next(until);
        if (!event) {
            for (PassMember& member : members)
                member.ended = member.replay().endTime == until;
            break;
        }
        for (PassMember& member : members)
            member.call(member.replay().beforeUpdate, *event);
        pass.apply();
        for (PassMember& member : members) {
            ReplayRequest& replay = member.replay();
            if (replay.afterUpdate)
                member.request->attempt([&] { member.ended = !replay.afterUpdate(member.chunk, *event); });
            goOn &= !member.ended && !member.request->hasFailed();
            replay.start = pass.position();
            --replay.count;
        }
    }
    for (PassMember& member : members)
        member.ended |= pass.atEnd() || member.replay().count == 0 || pass.position() >= member.replay().endPosition;
}

/// Where the pass itself cannot go on, all who ride it fail. False if they did.
template <class Work>
bool attemptForAll(std::vector<PassMember>& members, Work work) {
    try {
        work();
        return true;
    } catch (const IndexDamaged&) {
        throw;
    } catch (const std::exception& error) {
        for (const PassMember& member : members)
            member.request->fail(error);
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

    std::vector<PassMember> members;
    Position end = start + eventsPerChunk;
    for (QueuedRequest* request : requests) {
        if (startOf(*request) == start)
            members.push_back({request, Chunk(index, pass, Chunk::Clock::now())});
        else if (startOf(*request) > start)
            end = std::min(end, startOf(*request));
    }
    if (pass.position() != start && !attemptForAll(members, [&] { pass.seek(start); }))
        return;

    for (PassMember& member : members) {
        if (!std::exchange(member.request->begun, true))
            member.call(member.replay().beforeRequest);
        member.call(member.replay().beforeChunk);
    }
    // Damage ends the chunk like any other limit, and the requests go on from there after the rebuild.
    std::exception_ptr damage;
    try {
        attemptForAll(members, [&] { ride(pass, members, end); });
    } catch (const IndexDamaged&) {
        damage = std::current_exception();
    }
    for (PassMember& member : members) {
        member.call(member.replay().afterChunk);
        if (member.ended)
            member.call(member.replay().afterRequest);
        member.request->done = member.ended || member.request->hasFailed();
        member.request->collect(member.chunk);
    }
    if (damage)
        std::rethrow_exception(damage);
}

} // namespace weft
