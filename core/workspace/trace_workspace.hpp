#pragma once

#include "core/workspace/data_file.hpp"
#include "core/workspace/thread_key.hpp"

#include <map>
#include <set>

namespace weft {

/// One trace, or the traces of one LTTng session.
struct TracePart {
    /// Of the file that takes new work.
    std::string name;
    /// Of the other files that hold work on it.
    std::set<std::string> otherNames;
    /// As it is called among the open traces, where it may have a number added.
    std::string host;
    /// As it is called when the trace is opened alone, and in the files.
    std::string ownHost;
    /// Its end lies in the far future if it is not known yet.
    TimeRange range{Timestamp::min(), Timestamp::max()};

    bool covers(TimeRange times) const { return times.begin <= range.end && range.begin <= times.end; }
};

/// Names a set of traces by their content, so that it survives moving and copying. See requestTraceIdentity().
struct TraceIdentity {
    /// Kernel traces first.
    std::vector<TracePart> parts;

    /// Work on one chunk of a session also shows with the others, which lack its time.
    bool covers(TimeRange range) const;
};

struct Bookmark {
    /// Empty until it is first saved.
    std::string id;
    /// Both ends are equal for an instant.
    TimeRange range;
    std::string title;
    std::string note;
    /// The row that it was set on.
    std::optional<ThreadKey> thread;
    /// Of that row, which may also be a CPU's. It chooses the trace that a new bookmark is stored with.
    std::string host;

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
    /// Anything else that a view wants kept, under keys of its own. The key of something about one row is made of
    /// words between slashes, and one of them is the row's host.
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

    /// Those that are new or changed, and could not be saved.
    std::vector<Bookmark> unsavedBookmarks() const;

    /// Takes in what other windows have saved.
    void reload();
    /// Tries again what could not be saved. It also notes each trace's other files in its own, since what they were
    /// found by may not last.
    void save();

    /// Adds it, or replaces the one with its id. Returns the id.
    std::string saveBookmark(Bookmark bookmark);
    void removeBookmark(const std::string& id);
    /// Only the difference that `change` makes to view() is saved, so that another window's pins stay.
    void updateView(const std::function<void(ViewSettings&)>& change);

private:
    struct File {
        DataFile data;
        TracePart trace;
        /// It is the trace's own file, and does not list the others yet.
        bool lacksIncludes = false;
    };

    std::optional<std::size_t> fileOfHost(const std::string& host) const;
    std::size_t homeOf(const std::string& id, const std::optional<Bookmark>& bookmark) const;
    void saveTo(std::size_t file);

    /// Each trace's own file comes before all others.
    std::vector<File> files_;
    /// By file, as last read.
    std::vector<ViewSettings> storedViews_;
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
