#pragma once

#include "core/state/bindings/bound_event.hpp"

#include <absl/container/inlined_vector.h>

namespace weft {

/// Turns what events call things, by text or by number, into NameIds. It remembers its answers, since the same few
/// names come millions of times.
class EventNames {
public:
    struct Named {
        NameId name = NameId::None;
        /// For a system call.
        const CallRule* call = nullptr;
        /// For a handler.
        WakeReason reason = WakeReason::Interrupt;
    };

    EventNames(NameTable& names, std::size_t streams) : names_(&names), blocks_(streams) {}

    NameTable& table() { return *names_; }

    /// None if the event lacks the field.
    NameId text(const BoundEvent& event, Role role) {
        if (!event.has(role))
            return NameId::None;
        const BlockNames& block = blocks_[raw(event.stored.stream)];
        const std::uint64_t number = event.stored.bits(event.binding.field(role));
        const bool known = block.serial == event.stored.block->serial() && number < block.names.size() &&
                           block.names[number] != NameId::None;
        return known ? block.names[number] : internText(event, number);
    }

    /// The call or handler that the event enters.
    Named entered(const BoundEvent& event) { return entered(event, event.binding.numbering); }
    Named entered(const BoundEvent& event, Numbering numbering);
    NameId numbered(const BoundEvent& event, Numbering numbering, std::int64_t number);
    /// Takes a line of a name table.
    void define(const BoundEvent& event);
    /// "192.0.2.1:80"; None unless the event has an address.
    NameId peer(const BoundEvent& event);

private:
    struct BlockNames {
        std::uint64_t serial = 0;
        /// By the block's own numbers; None where not looked up yet.
        std::vector<NameId> names;
    };

    NameId internText(const BoundEvent& event, std::uint64_t number);
    Named resolve(const BoundEvent& event, Numbering numbering, std::int64_t number, std::string_view text);

    NameTable* names_;
    /// By stream.
    std::vector<BlockNames> blocks_;
    absl::flat_hash_map<std::tuple<TypeId, Numbering, std::int64_t, NameId>, Named> entered_;
};

/// Of an event in `thread`, which may be null.
inline Numbering numberingOf(const Binding& binding, const Thread* thread) {
    const bool is32Bit =
        binding.numbering == Numbering::Syscall && thread && thread->callNumbers == CallNumbers::Of32Bits;
    return is32Bit ? Numbering::CompatSyscall : binding.numbering;
}

/// What a number stands for, by the kernel's conventions or the trace's own tables. Empty if unknown.
std::string nameOfNumber(const NameTable& names, Numbering numbering, std::int64_t number,
                         const Bindings::Stream& stream);

/// With room for a system call's arguments.
using IntegerList = absl::InlinedVector<std::int64_t, 6>;

/// The numbers of an array of integers, as the importers write it. ftrace and perf have one for every system call.
IntegerList integersIn(std::string_view json);

} // namespace weft
