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
        const Thread* thread = &machine_->current();
        if (!event.stream.profile->isKernel)
            thread = userThread(event);
        else if (!machine_->switchesTellThread() || event.binding.namesOwnThread || event.has(Role::OwnTid) ||
                 event.has(Role::OwnName))
            thread = confirmThread(event);
        return thread && thread->isKnown() ? thread : nullptr;
    }

    /// The same for an event whose original has been applied.
    const Thread* attributeCopy(const BoundEvent& event);

    /// `thread` is what attribute() gave.
    void apply(const BoundEvent& event, const Thread* thread);

    /// The thread that an event proves to be on its CPU just before it, if it names one.
    static Mention ownThread(const BoundEvent& event, NameTable& names);

private:
    const Thread* confirmThread(const BoundEvent& event);
    void useSavedName(const BoundEvent& event, Tid tid);
    const Thread* userThread(const BoundEvent& event);

    Mention mention(const BoundEvent& event);
    Mention otherMention(const BoundEvent& event);
    void wake(const BoundEvent& event, Wake::Stage stage);
    void fork(const BoundEvent& event);
    void exec(const BoundEvent& event);
    void dumpThread(const BoundEvent& event);
    void enterCall(const BoundEvent& event);
    void leaveCall(const BoundEvent& event);
    void diskEvent(const BoundEvent& event);
    void timerEvent(const BoundEvent& event);
    void powerEvent(const BoundEvent& event);
    void userEvent(const BoundEvent& event, const Thread& thread);

    Machine* machine_;
    EventNames names_;
};

} // namespace weft
