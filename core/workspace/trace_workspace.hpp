#pragma once

#include "core/queries/rows.hpp"
#include "core/workspace/data_file.hpp"

namespace weft {

/// Names a set of traces by their content, so that it survives moving and copying. See requestTraceIdentity().
struct TraceIdentity {
    /// One for each trace, kernel traces first.
    std::vector<std::string> parts;

    bool operator==(const TraceIdentity&) const = default;
};

/// Names a thread in a way that holds when traces are added or indexed again, as a ThreadId does not.
struct ThreadKey {
    std::string host;
    Tid tid = 0;
    /// Empty if it is older than the trace.
    std::optional<Timestamp> birth;
    /// Tells apart threads for which the rest is equal, as it is for the idle tasks.
    std::string name;

    bool operator==(const ThreadKey&) const = default;
};

ThreadKey keyOf(const RowCatalog& catalog, ThreadId thread);
/// For each key its thread, or None if it has not been read (yet).
std::vector<ThreadId> findThreads(const RowCatalog& catalog, const std::vector<ThreadKey>& keys);

struct Bookmark {
    /// Empty until it is first saved.
    std::string id;
    /// Both ends are equal for an instant.
    TimeRange range;
    std::string title;
    std::string note;
    /// The row that it was set on.
    std::optional<ThreadKey> thread;

    bool operator==(const Bookmark&) const = default;
};

/// How the user left a trace.
struct ViewSettings {
    std::optional<TimeRange> range;
    std::optional<Timestamp> cursor;
    std::string filter;
    /// In the order in which they are shown.
    std::vector<ThreadKey> pinned;
    std::vector<ThreadKey> hidden;
    /// Rows that the user has put in order by hand.
    std::vector<ThreadKey> order;
    std::vector<std::filesystem::path> symbolPaths;
    /// Anything else that a view wants kept, under keys of its own.
    std::map<std::string, std::string> options;

    bool operator==(const ViewSettings&) const = default;
};

/// What the user keeps about a set of traces.
///
/// Every change is on disk when its call returns, which takes a few milliseconds. It is applied to what the files hold
/// at that moment, so another window's changes stay, and show here afterwards. Changes throw SaveError; they then
/// hold in this object, and are tried again with the next.
class TraceWorkspace {
public:
    explicit TraceWorkspace(const TraceIdentity& identity, const std::filesystem::path& folder = userDataFolder());

    /// In time order.
    const std::vector<Bookmark>& bookmarks() const { return bookmarks_; }
    const ViewSettings& view() const { return view_; }
    /// Sentences to show to the user, about files that are damaged or come from a later release.
    const std::vector<std::string>& problems() const { return problems_; }

    /// Takes in what other windows have saved.
    void reload();

    /// Adds it, or replaces the one with its id. Returns the id.
    std::string saveBookmark(Bookmark bookmark);
    void removeBookmark(const std::string& id);
    /// Only the difference that `change` makes to view() is saved, so that another window's pins stay.
    void updateView(const std::function<void(ViewSettings&)>& change);

private:
    void save();
    void saveTo(std::size_t file);

    std::vector<DataFile> files_;
    /// The file that holds each bookmark, by id.
    std::map<std::string, std::size_t> homes_;
    /// By id; empty for a removal.
    std::map<std::string, std::optional<Bookmark>> unsaved_;
    /// As last read or written. What `view_` differs in is this window's to save.
    ViewSettings savedView_;
    std::vector<std::string> damageKept_;
    std::vector<Bookmark> bookmarks_;
    ViewSettings view_;
    std::vector<std::string> problems_;
};

} // namespace weft
