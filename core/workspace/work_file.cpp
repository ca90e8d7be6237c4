#include "core/workspace/work_file.hpp"

#include "core/workspace/json_values.hpp"

#include <algorithm>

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
            json.value("name", ""), readTime(json, "lived_at_ns")};
}

Json keyToJson(const ThreadKey& key) {
    Json json{{"host", key.host}, {"tid", key.tid}, {"birth_ns", timeToJson(key.birth)}, {"name", key.name}};
    if (key.livedAt)
        json["lived_at_ns"] = toNs(*key.livedAt);
    return json;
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

Bookmark readBookmark(const std::string& id, const Json& json) {
    Bookmark bookmark{id, readRange(json), json.value("title", ""), json.value("note", "")};
    if (const Json thread = json.value("thread", Json()); !thread.is_null())
        bookmark.thread = readKey(thread);
    return bookmark;
}

} // namespace

std::filesystem::path workFolder(const std::filesystem::path& dataFolder) {
    return dataFolder / "traces";
}

DataFile workFile(const std::filesystem::path& dataFolder, const std::string& name) {
    return DataFile(workFolder(dataFolder) / (name + ".json"));
}

DataFile::Reader readInto(WorkContent& content) {
    return [&content](const Json& json) {
        content = {};
        for (const auto& [id, bookmark] : json.value("bookmarks", Json::object_t()))
            content.bookmarks.push_back(readBookmark(id, bookmark));
        if (json.contains("view"))
            content.view = readView(json.at("view"));
        content.includes = json.value("includes", content.includes);
    };
}

void writeBookmark(Json& json, const Bookmark& bookmark) {
    json.update(rangeToJson(bookmark.range));
    json["title"] = bookmark.title;
    json["note"] = bookmark.note;
    json["thread"] = bookmark.thread ? keyToJson(*bookmark.thread) : Json();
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

} // namespace weft
