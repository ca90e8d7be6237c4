#pragma once

#include "core/filter/subject.hpp"
#include "core/index/index.hpp"
#include "core/state/player.hpp"

namespace weft {

/// How much of an Event is filled in. Each costs more to find out than the one before, and includes it.
enum class Knowledge : std::uint8_t {
    Type,     ///< Its stream and type.
    Cpu,      ///< Its CPU, unless a field tells that.
    Fields,   ///< Its fields and its CPU.
    Time,     ///< Its time.
    Thread,   ///< Its thread's id and TID.
    Comm,     ///< Its thread's name.
    Mode,     ///< The mode of its thread's top frame.
    Complete, ///< As in a replay.
};

/// A thread that an event may have happened in, with a TID and a name that it may have had then.
struct PossibleThread {
    /// None for an unknown thread.
    ThreadId id = ThreadId::None;
    Tid tid = unknownTid;
    /// Empty if it could be any.
    std::optional<NameId> name = NameId::None;
};

/// `sched_switch` for `sched:sched_switch`, and `open` for LTT's `fs.open`.
constexpr std::string_view withoutProvider(std::string_view eventName) {
    return eventName.substr(eventName.find_first_of(".:") + 1);
}

/// A subject, for the events of one type.
class BoundSubject {
public:
    BoundSubject(const Index& index, const Subject& subject, TypeId type);

    SubjectKind kind() const { return kind_; }
    /// What read() needs.
    Knowledge knowledge() const { return knowledge_; }
    /// Of a Field that the type has.
    std::optional<std::size_t> field() const { return field_; }

    SubjectValue read(const Index& index, const Event& event);

private:
    SubjectValue readField(const Event& event);

    SubjectKind kind_;
    Knowledge knowledge_;
    std::optional<std::size_t> field_;
    FieldKind fieldKind_ = FieldKind::Unsigned;
    /// Holds a text that is not in the block as such.
    std::string text_;
};

} // namespace weft
