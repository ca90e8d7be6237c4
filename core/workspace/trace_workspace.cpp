#include "core/workspace/trace_workspace.hpp"

#include "core/workspace/view_merge.hpp"
#include "core/workspace/work_file.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <random>

// A set of traces shows the work in all their files, so adding a trace to a tab hides nothing. What is there is changed
// in the file that holds it, and what is new goes to the trace that it is about.

namespace weft {

namespace {

using Json = nlohmann::json;

std::string newId() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}", random(), random());
}

void renameHost(Bookmark& bookmark, const std::string& from, const std::string& to) {
    if (bookmark.thread && bookmark.thread->host == from)
        bookmark.thread->host = to;
}

} // namespace

bool TraceIdentity::covers(TimeRange range) const {
    return std::ranges::any_of(parts, [&](const TracePart& part) { return part.covers(range); });
}

TraceWorkspace::TraceWorkspace(const TraceIdentity& identity, const std::filesystem::path& folder) {
    std::set<std::string> taken;
    for (const TracePart& part : identity.parts) {
        taken.insert(part.name);
        files_.push_back({workFile(folder, part.name), part, !part.otherNames.empty()});
    }
    for (const TracePart& part : identity.parts)
        for (const std::string& name : part.otherNames)
            if (taken.insert(name).second)
                files_.push_back({workFile(folder, name), part});
    reload();
}

void TraceWorkspace::reload() {
    std::optional<ViewSettings> view;
    bookmarks_.clear();
    homes_.clear();
    storedViews_.clear();
    problems_ = damageKept_;
    for (std::size_t file = 0; file < files_.size(); ++file) {
        const TracePart& trace = files_[file].trace;
        WorkContent content;
        if (std::string problem = files_[file].data.load(readInto(content)); !problem.empty())
            problems_.push_back(std::move(problem));
        for (Bookmark& bookmark : content.bookmarks) {
            renameHost(bookmark, trace.ownHost, trace.host);
            bookmark.host = bookmark.thread ? bookmark.thread->host : trace.host;
            if (homes_.try_emplace(bookmark.id, file).second && !unsaved_.contains(bookmark.id))
                bookmarks_.push_back(std::move(bookmark));
        }
        ViewSettings& stored = storedViews_.emplace_back(content.view.value_or(ViewSettings()));
        renameHost(stored, trace.ownHost, trace.host);
        if (view)
            addRows(*view, stored);
        else if (content.view)
            view = stored;
        files_[file].lacksIncludes &= !std::ranges::is_permutation(content.includes, trace.otherNames);
    }
    std::ranges::copy(unsavedBookmarks(), std::back_inserter(bookmarks_));
    std::ranges::sort(bookmarks_, {}, [](const Bookmark& mark) { return std::tie(mark.range.begin, mark.id); });
    view_ = merged(view.value_or(ViewSettings()), savedView_, view_);
    savedView_ = view.value_or(ViewSettings());
}

std::vector<Bookmark> TraceWorkspace::unsavedBookmarks() const {
    std::vector<Bookmark> bookmarks;
    for (const auto& [id, bookmark] : unsaved_)
        if (bookmark)
            bookmarks.push_back(*bookmark);
    return bookmarks;
}

std::optional<std::size_t> TraceWorkspace::fileOfHost(const std::string& host) const {
    const auto found = std::ranges::find_if(files_, [&](const File& file) { return file.trace.host == host; });
    return found == files_.end() ? std::nullopt : std::optional<std::size_t>(found - files_.begin());
}

std::size_t TraceWorkspace::homeOf(const std::string& id, const std::optional<Bookmark>& bookmark) const {
    if (const auto home = homes_.find(id); home != homes_.end())
        return home->second;
    if (!bookmark)
        return 0;
    const std::string& host = bookmark->thread ? bookmark->thread->host : bookmark->host;
    const auto fit = [&](const File& file) {
        return std::pair(file.trace.host == host, file.trace.covers(bookmark->range));
    };
    return std::ranges::max_element(files_, {}, fit) - files_.begin();
}

void TraceWorkspace::saveTo(std::size_t file) {
    const TracePart& trace = files_[file].trace;
    std::vector<std::string> ids;
    for (const auto& [id, bookmark] : unsaved_)
        if (homeOf(id, bookmark) == file)
            ids.push_back(id);
    const auto share = [&](const ViewSettings& view) {
        ViewSettings own =
            shareOf(view, file, storedViews_, [this](const std::string& host) { return fileOfHost(host); });
        renameHost(own, trace.host, trace.ownHost);
        return own;
    };
    const ViewSettings before = share(savedView_);
    const ViewSettings after = share(view_);
    if (ids.empty() && before == after && !files_[file].lacksIncludes)
        return;

    WorkContent content;
    const std::string problem = files_[file].data.update(readInto(content), [&](Json& json) {
        Json& bookmarks = json["bookmarks"] = json.value("bookmarks", Json::object());
        for (const std::string& id : ids) {
            if (std::optional<Bookmark> bookmark = unsaved_.at(id)) {
                renameHost(*bookmark, trace.host, trace.ownHost);
                writeBookmark(bookmarks[id], *bookmark);
            } else {
                bookmarks.erase(id);
            }
        }
        if (before != after)
            writeView(json["view"], merged(content.view.value_or(before), before, after));
        if (files_[file].lacksIncludes) {
            std::set<std::string> names(content.includes.begin(), content.includes.end());
            names.insert(trace.otherNames.begin(), trace.otherNames.end());
            json["includes"] = names;
        }
    });
    if (!problem.empty())
        damageKept_.push_back(problem);
    for (const std::string& id : ids)
        unsaved_.erase(id);
    files_[file].lacksIncludes = false;
}

void TraceWorkspace::save() {
    std::exception_ptr failure;
    for (std::size_t file = 0; file < files_.size(); ++file) {
        try {
            saveTo(file);
        } catch (const SaveError&) {
            failure = std::current_exception();
        }
    }
    if (!failure)
        savedView_ = view_;
    reload();
    if (failure)
        std::rethrow_exception(failure);
    if (files_.empty() && !unsavedBookmarks().empty())
        throw SaveError("No event has been read, so there is no trace to save a bookmark with.");
}

std::string TraceWorkspace::saveBookmark(Bookmark bookmark) {
    if (bookmark.id.empty())
        bookmark.id = newId();
    std::string id = bookmark.id;
    unsaved_[id] = std::move(bookmark);
    save();
    return id;
}

void TraceWorkspace::removeBookmark(const std::string& id) {
    unsaved_[id] = std::nullopt;
    save();
}

void TraceWorkspace::updateView(const std::function<void(ViewSettings&)>& change) {
    change(view_);
    save();
}

} // namespace weft
