#include "core/state/machine.hpp"

#include <fmt/core.h>

namespace weft {

namespace {

Tid processOf(const Thread& thread) {
    return thread.pid == unknownTid ? thread.vpid : thread.pid;
}

} // namespace

void Machine::showCall(ThreadId thread, std::size_t depth, NameId function) {
    if (depth < UserCallStack::shownDepth)
        showRow({RowKind::UserCalls, raw(thread), static_cast<std::uint32_t>(depth)},
                function == NameId::None ? RowState::Absent : RowState::Call, raw(function));
}

void Machine::mapBinary(const Thread& thread, const Mapping& mapping) {
    std::vector<Mapping>& mappings = host_->mappings[processOf(thread)];
    std::erase_if(mappings, [&](const Mapping& old) {
        return old.begin - mapping.begin < mapping.size || mapping.begin - old.begin < old.size;
    });
    mappings.push_back(mapping);
}

void Machine::enterFunction(const Thread& thread, std::uint64_t address) {
    UserCallStack& stack = state_.userCalls[thread.id];
    if (stack.calls.size() == UserCallStack::maxDepth) {
        if (stack.hiddenCalls++ == 0)
            stack.hiddenSince = now_;
        return;
    }
    // Named as "binary+0xaddress", which is what a lookup in the binary's symbols needs.
    std::string name = fmt::format("{:#x}", address);
    if (const auto mappings = host_->mappings.find(processOf(thread)); mappings != host_->mappings.end())
        for (const Mapping& mapping : mappings->second)
            if (address - mapping.begin < mapping.size)
                name = fmt::format("{}+{:#x}", names_->text(mapping.path), address - mapping.bias);
    const UserCall call{.address = address, .entered = now_, .name = names_->intern(name)};
    showCall(thread.id, stack.calls.size(), call.name);
    stack.calls.push_back(call);
}

void Machine::leaveFunction(const Thread& thread, std::uint64_t address) {
    const auto found = state_.userCalls.find(thread.id);
    if (found == state_.userCalls.end())
        return;
    if (found->second.hiddenCalls > 0) {
        if (--found->second.hiddenCalls == 0)
            found->second.calls.back().inCallees += now_ - found->second.hiddenSince;
        return;
    }
    // Calls above the one that returns were left by longjmp or an exception.
    std::vector<UserCall>& calls = found->second.calls;
    std::size_t depth = calls.size();
    while (depth > 0 && address != 0 && calls[depth - 1].address != address)
        --depth;
    if (depth == 0)
        return;
    const UserCall call = calls[depth - 1];
    noteSpan(SpanKind::UserCall, thread.id, call.name, call.entered, (now_ - call.entered - call.inCallees).count());
    for (; calls.size() >= depth; calls.pop_back())
        showCall(thread.id, calls.size() - 1, NameId::None);
    if (!calls.empty())
        calls.back().inCallees += now_ - call.entered;
}

void Machine::dropUserCalls(ThreadId thread) {
    const auto found = state_.userCalls.find(thread);
    if (found == state_.userCalls.end())
        return;
    for (std::size_t depth = 0; depth < found->second.calls.size(); ++depth)
        showCall(thread, depth, NameId::None);
    state_.userCalls.erase(found);
}

} // namespace weft
