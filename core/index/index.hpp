#pragma once

#include "core/index/tables/row_reader.hpp"
#include "core/index/tables/tables.hpp"
#include "core/state/bindings/bindings.hpp"
#include "core/state/checkpoint.hpp"
#include "core/state/survey/notes.hpp"

namespace weft {

/// All that is known of a set of traces, up to the event that the first pass has come to. Requests read it on the
/// scheduler's thread, between the steps in which it grows.
struct Index {
    Index(std::vector<std::shared_ptr<const StoredTrace>> traces, std::shared_ptr<RecordFile> tableFile)
        : store(std::move(traces)), file(std::move(tableFile)), names(*file), bindings(store, names) {
        tables.typeCounts.resize(store.typeCount());
    }

    EventStore store;
    /// Holds the names, the checkpoints and the tables.
    std::shared_ptr<RecordFile> file;
    /// A replay asks it for numbers that it has given before.
    mutable NameTable names;
    Bindings bindings;
    NoteTable notes;
    CheckpointTable checkpoints;
    Tables tables;
    std::uint64_t events = 0;
    /// From the first event to the last; means nothing without events.
    TimeRange range;
    /// All events are in, and it will not change any more.
    bool complete = false;
    /// The user has ended the reading, so it will not change either.
    bool stopped = false;

    RowReader row(RowKey key) const { return tables.rows.read(*file, key, range.end); }
    std::string text(NameId name) const { return std::string(names.text(name)); }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(names, notes, checkpoints, tables, events, range);
    }
};

} // namespace weft
