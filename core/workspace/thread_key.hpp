#pragma once

#include "core/queries/rows.hpp"

namespace weft {

/// Names a thread in a way that holds when traces are added or indexed again, as a ThreadId does not.
struct ThreadKey {
    std::string host;
    Tid tid = 0;
    /// Empty if it is older than the trace.
    std::optional<Timestamp> birth;
    /// Tells apart threads for which the rest is equal, as it is for the idle tasks.
    std::string name;
    /// In place of a birth. It tells the thread from others of its TID in a trace that reaches further back.
    std::optional<Timestamp> livedAt;

    bool operator==(const ThreadKey&) const = default;
};

ThreadKey keyOf(const RowCatalog& catalog, ThreadId thread, Timestamp traceBegin);

enum class Likeness : std::uint8_t {
    /// The same host and birth. For a trace that is still being read, where the right thread may be yet to come.
    Exact,
    /// Or else the same TID and name, and nothing against it. A birth is known only while the chunk that holds it is
    /// open, and a host has a number added only beside another of its name.
    Closest,
};

/// For each key its thread, or None if it has not been read (yet).
std::vector<ThreadId> findThreads(const RowCatalog& catalog, const std::vector<ThreadKey>& keys,
                                  Likeness likeness = Likeness::Closest);

} // namespace weft
