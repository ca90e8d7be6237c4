#include "core/workspace/trace_workspace.hpp"

#include "core/workspace/json_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

// Each trace has a file. A set of traces shows the bookmarks of all its files, so adding a trace to a tab hides none.
// New bookmarks and the view go to the first file.

namespace weft {

namespace {

using Json = nlohmann::json;

Timestamp timeFromJson(const Json& time) {
    return timestampFromNs(integerFromJson<std::int64_t>(time));
}

std::optional<Timestamp> readTime(const Json& json, const char* key) {
    const Json time = json.value(key, Json());
    return time.is_null() ? std::nullopt : std::optional(timeFromJson(time));
}

Json timeToJson(std::optional<Timestamp> time) {
    return time ? Json(toNs(*time)) : Json();
}

TimeRange readRange(const Json& json) {
    const auto [begin, end] = std::minmax({timeFromJson(json.at("begin_ns")), timeFromJson(json.at("end_ns"))});
    return {begin, end};
}

Json rangeToJson(TimeRange range) {
    return {{"begin_ns", toNs(range.begin)}, {"end_ns", toNs(range.end)}};
}

ThreadKey readKey(const Json& json) {
    return {json.value("host", ""), integerFromJson<Tid>(json.at("tid")), readTime(json, "birth_ns"),
            json.value("name", "")};
}

Json keyToJson(const ThreadKey& key) {
    return {{"host", key.host}, {"tid", key.tid}, {"birth_ns", timeToJson(key.birth)}, {"name", key.name}};
}

constexpr std::array keyLists{std::pair("pinned", &ViewSettings::pinned), std::pair("hidden", &ViewSettings::hidden),
                              std::pair("order", &ViewSettings::order)};

ViewSettings readView(const Json& json) {
    ViewSettings view{.cursor = readTime(json, "cursor_ns"), .filter = json.value("filter", "")};
    if (const Json range = json.value("range", Json()); !range.is_null())
        view.range = readRange(range);
    for (const auto& [name, list] : keyLists)
        for (const Json& key : json.value(name, Json::array_t()))
            (view.*list).push_back(readKey(key));
    view.symbolPaths = pathsFromJson(json.value("symbol_paths", Json::array()));
    view.options = json.value("options", view.options);
    return view;
}

void writeView(Json& json, const ViewSettings& view) {
    json["range"] = view.range ? rangeToJson(*view.range) : Json();
    json["cursor_ns"] = timeToJson(view.cursor);
    json["filter"] = view.filter;
    for (const auto& [name, list] : keyLists) {
        Json& keys = json[name] = Json::array();
        for (const ThreadKey& key : view.*list)
            keys.push_back(keyToJson(key));
    }
    json["symbol_paths"] = pathsToJson(view.symbolPaths);
    json["options"] = view.options;
}

Bookmark readBookmark(const std::string& id, const Json& json) {
    Bookmark bookmark{id, readRange(json), json.value("title", ""), json.value("note", "")};
    if (const Json thread = json.value("thread", Json()); !thread.is_null())
        bookmark.thread = readKey(thread);
    return bookmark;
}

void writeBookmark(Json& json, const Bookmark& bookmark) {
    json.update(rangeToJson(bookmark.range));
    json["title"] = bookmark.title;
    json["note"] = bookmark.note;
    json["thread"] = bookmark.thread ? keyToJson(*bookmark.thread) : Json();
}

struct Content {
    std::vector<Bookmark> bookmarks;
    std::optional<ViewSettings> view;
};

DataFile::Reader readInto(Content& content) {
    return [&content](const Json& json) {
        content = {};
        for (const auto& [id, bookmark] : json.value("bookmarks", Json::object_t()))
            content.bookmarks.push_back(readBookmark(id, bookmark));
        if (json.contains("view"))
            content.view = readView(json.at("view"));
    };
}

template <class Value>
void takeChange(Value& theirs, const Value& before, const Value& after) {
    if (before != after)
        theirs = after;
}

bool holds(const auto& list, const auto& item) {
    return std::ranges::find(list, item) != list.end();
}

/// This window's list, less what another has removed and with what another has added.
template <class Item>
void takeChange(std::vector<Item>& theirs, const std::vector<Item>& before, const std::vector<Item>& after) {
    if (before == after)
        return;
    std::vector<Item> merged = after;
    if (theirs != before) {
        std::erase_if(merged, [&](const Item& item) { return holds(before, item) && !holds(theirs, item); });
        for (const Item& item : theirs)
            if (!holds(before, item) && !holds(merged, item))
                merged.push_back(item);
    }
    theirs = std::move(merged);
}

/// Does to `theirs` what has turned `before` into `after`.
ViewSettings merged(ViewSettings theirs, const ViewSettings& before, const ViewSettings& after) {
    takeChange(theirs.range, before.range, after.range);
    takeChange(theirs.cursor, before.cursor, after.cursor);
    takeChange(theirs.filter, before.filter, after.filter);
    takeChange(theirs.symbolPaths, before.symbolPaths, after.symbolPaths);
    for (const auto& [name, list] : keyLists)
        takeChange(theirs.*list, before.*list, after.*list);
    for (const auto& option : before.options)
        if (!after.options.contains(option.first))
            theirs.options.erase(option.first);
    for (const auto& option : after.options)
        if (!holds(before.options, option))
            theirs.options[option.first] = option.second;
    return theirs;
}

std::string newId() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}", random(), random());
}

} // namespace

TraceWorkspace::TraceWorkspace(const TraceIdentity& identity, const std::filesystem::path& folder) {
    for (const std::string& part : identity.parts)
        files_.emplace_back(folder / "traces" / (part + ".json"));
    reload();
}

void TraceWorkspace::reload() {
    std::optional<ViewSettings> view;
    bookmarks_.clear();
    homes_.clear();
    problems_ = damageKept_;
    for (std::size_t file = 0; file < files_.size(); ++file) {
        Content content;
        if (std::string problem = files_[file].load(readInto(content)); !problem.empty())
            problems_.push_back(std::move(problem));
        for (Bookmark& bookmark : content.bookmarks)
            if (homes_.try_emplace(bookmark.id, file).second && !unsaved_.contains(bookmark.id))
                bookmarks_.push_back(std::move(bookmark));
        if (!view)
            view = std::move(content.view);
    }
    for (const auto& [id, bookmark] : unsaved_)
        if (bookmark)
            bookmarks_.push_back(*bookmark);
    std::ranges::sort(bookmarks_, {}, [](const Bookmark& mark) { return std::tie(mark.range.begin, mark.id); });
    view_ = merged(view.value_or(ViewSettings()), savedView_, view_);
    savedView_ = view.value_or(ViewSettings());
}

void TraceWorkspace::saveTo(std::size_t file) {
    std::vector<std::string> ids;
    for (const auto& [id, bookmark] : unsaved_)
        if (const auto home = homes_.find(id); (home == homes_.end() ? 0 : home->second) == file)
            ids.push_back(id);
    const bool savesView = file == 0 && view_ != savedView_;
    if (ids.empty() && !savesView)
        return;

    Content content;
    const std::string problem = files_[file].update(readInto(content), [&](Json& json) {
        Json& bookmarks = json["bookmarks"] = json.value("bookmarks", Json::object());
        for (const std::string& id : ids) {
            if (const std::optional<Bookmark>& bookmark = unsaved_.at(id))
                writeBookmark(bookmarks[id], *bookmark);
            else
                bookmarks.erase(id);
        }
        if (savesView)
            writeView(json["view"], merged(content.view.value_or(savedView_), savedView_, view_));
    });
    if (!problem.empty())
        damageKept_.push_back(problem);
    for (const std::string& id : ids)
        unsaved_.erase(id);
    if (savesView)
        savedView_ = view_;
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
    reload();
    if (failure)
        std::rethrow_exception(failure);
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
