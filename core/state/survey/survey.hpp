#pragma once

#include "core/state/survey/observations.hpp"

namespace weft {

/// Learns from the events what was recorded, on each CPU and at each time, and notes where the machine would otherwise
/// read a missing event as "nothing happened". It reads one stretch further than the one that it judges, so its results
/// depend on the events alone, and not on when they were decoded.
class Survey {
public:
    /// The arguments outlive it.
    Survey(const EventStore& store, const Bindings& bindings, NameTable& names);

    /// Reads up to `events` more, and adds to `table` the stretches that it then can. False if there was nothing to do.
    bool advance(std::uint64_t events, RecordFile& file, NoteTable& table);

private:
    /// The stretch from `begin_` to `end`.
    StretchNotes judge(Position end);
    std::vector<Coverage> learnCoverage(StretchNotes& stretch);
    std::vector<Note> previewGaps(std::span<const SourceChange> changes, std::span<const Coverage> channels) const;
    BlindSpots admittedGaps(std::span<const Coverage> channels);
    void endTraces();
    void judgeFilters(std::vector<Coverage>& channels, std::span<const UnseenRun> runs, StretchNotes& stretch);
    void addUnknownCpus(std::span<const Coverage> channels);
    void findHoles(std::span<const Coverage> channels, std::span<const UnseenRun> runs);
    void openHole(SourceId source, SwitchChain::Link& link);
    void findPauses(std::span<const Coverage> channels);
    /// The tracer was stopped during that one of the trace's silences.
    void openPause(std::size_t trace, std::size_t number);
    void placeOwnEvents(Position end, const BlindSpots& switches);
    /// Sorts the changes, and moves those that concern what has been judged to the beginning of what has not.
    std::span<const SourceChange> orderedChanges();
    Moment notBeforeBegin(Moment at) const { return at.isBefore(begin_) ? begin_ : at; }
    void dropBefore(Position end);

    const Bindings* bindings_;
    Sources sources_;
    Observations seen_;
    /// By channel.
    std::vector<TaskFilter> filters_;
    std::vector<std::vector<SwitchChain*>> chains_;
    /// By trace.
    std::vector<bool> ended_;
    /// Of the next stretch to judge, and of the one after it.
    Moment begin_;
    Moment nextBegin_;
    /// In no order; some are for later stretches.
    std::vector<Note> notes_;
};

} // namespace weft
