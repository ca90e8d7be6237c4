#pragma once

#include "core/state/bindings/event_names.hpp"
#include "core/state/machine.hpp"

namespace weft {

/// Tells a Machine what events mean.
class Translator {
public:
    Translator(Machine& machine, NameTable& names, std::size_t streams) : machine_(&machine), names_(names, streams) {}

    /// Finds the thread that the event happened in, or null. The machine is at the event.
    const Thread* attribute(const BoundEvent& event) {
        const bool toldBySwitches = event.stream.switchesTellThread && !event.has(Role::OwnTid);
        if (!toldBySwitches || event.binding.namesOwnThread || event.has(Role::OwnName))
            confirmThread(event);
        const Thread* thread = event.stream.profile->isKernel ? &machine_->current() : userThread(event);
        return thread && thread->isKnown() ? thread : nullptr;
    }

    /// `thread` is what attribute() gave.
    void apply(const BoundEvent& event, const Thread* thread);

    /// The thread that an event proves to be on its CPU just before it, if it names one.
    static Mention ownThread(const BoundEvent& event, NameTable& names);

private:
    void confirmThread(const BoundEvent& event);
    const Thread* userThread(const BoundEvent& event);

    Mention mention(const BoundEvent& event);
    Mention otherMention(const BoundEvent& event);
    Departure departure(const BoundEvent& event);
    void wake(const BoundEvent& event, Wake::Stage stage);
    void fork(const BoundEvent& event);
    void exec(const BoundEvent& event);
    void dumpThread(const BoundEvent& event);
    void enterCall(const BoundEvent& event);
    void leaveCall(const BoundEvent& event);
    void diskEvent(const BoundEvent& event, DiskEvent::Step step);
    void powerEvent(const BoundEvent& event);
    void userEvent(const BoundEvent& event, const Thread& thread);

    Machine* machine_;
    EventNames names_;
};

} // namespace weft
