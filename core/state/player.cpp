#include "core/state/player.hpp"

namespace weft {

Player::Player(const EventStore& store, const Bindings& bindings, NameTable& names, const NoteTable& notes,
               const RecordFile& file)
    : store_(&store), bindings_(&bindings), notes_(&notes), file_(&file), cursor_(store), machine_(names),
      translator_(machine_, names, store.streams().size()), isIgnored_(store.typeCount()) {
    rewind();
}

void Player::rewind() {
    Checkpoint start{.places = std::vector<StreamPlace>(store_->streams().size())};
    start.state.hosts.resize(bindings_->hostNames().size());
    restore(std::move(start));
}

void Player::restore(Checkpoint checkpoint) {
    cursor_.moveTo(std::move(checkpoint.places));
    machine_.restore(std::move(checkpoint.state));
    nextNote_ = position_ = checkpoint.position;
    time_ = checkpoint.time;
    pending_ = false;
    note_.reset();
    notedAt_.reset();
    unpaired_.reset();
}

void Player::openStretch(std::size_t number) {
    StretchNotes stretch = notes_->read(*file_, number);
    if ((!stretch.copies.empty() && stretch.copies.size() != eventsPerStretch) ||
        std::ranges::any_of(stretch.ignoredTypes, [&](TypeId type) { return raw(type) >= isIgnored_.size(); }))
        throw IndexDamaged();
    for (const TypeId type : stretch_.ignoredTypes)
        isIgnored_[raw(type)] = false;
    stretch_ = std::move(stretch);
    for (const TypeId type : stretch_.ignoredTypes)
        isIgnored_[raw(type)] = true;
    machine_.setFollowed(stretch_.followed);
    openStretch_ = number;
    note_.reset();
}

bool Player::takeNotes(Timestamp until) {
    if (position_ >= notes_->end())
        return false;
    const std::size_t number = raw(position_) / eventsPerStretch;
    if (openStretch_ != number)
        openStretch(number);
    const std::vector<Note>& notes = stretch_.notes;
    if (!note_)
        note_ = std::ranges::lower_bound(notes, position_, {}, [](const Note& note) { return note.at.position; }) -
                notes.begin();

    for (; *note_ < notes.size() && notes[*note_].at.position <= position_; ++*note_) {
        const Note& note = notes[*note_];
        if (note.at.time > until)
            return false;
        notedAt_ = position_;
        if (note.kind == Note::Kind::Unpaired)
            unpaired_ = position_;
        else
            machine_.apply(note);
    }
    nextNote_ = *note_ < notes.size() ? notes[*note_].at.position
                                      : std::min(Position{(number + 1) * eventsPerStretch}, notes_->end());
    return true;
}

} // namespace weft
