#include "core/state/survey/notes.hpp"

#include "core/store/bytes.hpp"
#include "core/store/serialize.hpp"

namespace weft {

void NoteTable::append(RecordFile& file, const StretchNotes& stretch, Position end) {
    std::ranges::copy_if(stretch.notes, std::back_inserter(coverageChanges_),
                         [](const Note& note) { return note.kind == Note::Kind::Coverage; });
    end_ = end;
    RecordRef& ref = stretches_.emplace_back(RecordRef::None);
    if (stretch.notes.empty() && stretch.copies.empty() && stretch.ignoredTypes.empty() && stretch.followed.empty())
        return;
    std::string packed;
    appendCompressed(packed, toBytes(stretch));
    ref = file.append(packed);
    file.flush();
    file.refresh();
}

StretchNotes NoteTable::read(const RecordFile& file, std::size_t number) const {
    StretchNotes stretch;
    if (number >= stretches_.size())
        throw IndexDamaged();
    if (stretches_[number] != RecordRef::None) {
        std::string buffer;
        ByteReader packed(file.read(stretches_[number]));
        fromBytes(readCompressed(packed, buffer), stretch);
    }
    return stretch;
}

Coverage NoteTable::coverage(HostId host, TimeRange range) const {
    std::optional<Coverage> coverage;
    for (const Note& change : coverageChanges_) {
        if (change.host != host)
            continue;
        if (!coverage || change.at.time <= range.begin)
            coverage = change.coverage;
        else if (change.at.time <= range.end)
            coverage->add(change.coverage);
    }
    return coverage.value_or(Coverage());
}

} // namespace weft
