#include "core/workspace/user_library.hpp"

#include "core/workspace/json_values.hpp"

namespace weft {

namespace {

using Json = nlohmann::json;
using Content = UserLibrary::Content;

Content readContent(const Json& json) {
    Content content;
    content.savedFilters = json.value("saved_filters", content.savedFilters);
    content.templates = json.value("templates", content.templates);
    content.filterHistory = json.value("filter_history", content.filterHistory);
    for (const Json& paths : json.value("recent_traces", Json::array_t()))
        content.recentTraces.push_back(pathsFromJson(paths));
    return content;
}

void writeContent(Json& json, const Content& content) {
    json["saved_filters"] = content.savedFilters;
    json["templates"] = content.templates;
    json["filter_history"] = content.filterHistory;
    Json& recent = json["recent_traces"] = Json::array();
    for (const UserLibrary::RecentTrace& paths : content.recentTraces)
        recent.push_back(pathsToJson(paths));
}

template <class Item>
void putFirst(std::vector<Item>& items, const Item& item, std::size_t limit) {
    std::erase(items, item);
    items.insert(items.begin(), item);
    items.resize(std::min(items.size(), limit));
}

UserLibrary::RecentTrace absolutePaths(UserLibrary::RecentTrace paths) {
    for (std::filesystem::path& path : paths) {
        std::error_code error;
        if (auto whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error); !error)
            path = std::move(whole);
    }
    return paths;
}

} // namespace

UserLibrary::UserLibrary(const std::filesystem::path& folder) : file_(folder / "library.json") {
    reload();
}

void UserLibrary::reload() {
    problem_ = file_.load([&](const Json& json) { content_ = readContent(json); });
    for (const Change& change : unsaved_)
        change(content_);
}

void UserLibrary::update(Change change) {
    change(content_);
    unsaved_.push_back(std::move(change));
    Content merged;
    problem_ = file_.update([&](const Json& json) { merged = readContent(json); },
                            [&](Json& json) {
                                for (const Change& unsaved : unsaved_)
                                    unsaved(merged);
                                writeContent(json, merged);
                            });
    content_ = std::move(merged);
    unsaved_.clear();
}

void UserLibrary::saveFilter(const std::string& name, const std::string& filter) {
    update([=](Content& content) { content.savedFilters[name] = filter; });
}

void UserLibrary::removeFilter(const std::string& name) {
    update([=](Content& content) { content.savedFilters.erase(name); });
}

void UserLibrary::addToHistory(const std::string& filter) {
    if (filter.find_first_not_of(" \t\r\n") != std::string::npos)
        update([=](Content& content) { putFirst(content.filterHistory, filter, maxHistory); });
}

void UserLibrary::setTemplate(const std::string& eventName, const std::string& pattern) {
    update([=](Content& content) {
        if (pattern.empty())
            content.templates.erase(eventName);
        else
            content.templates[eventName] = pattern;
    });
}

void UserLibrary::addRecentTrace(const RecentTrace& paths) {
    update(
        [whole = absolutePaths(paths)](Content& content) { putFirst(content.recentTraces, whole, maxRecentTraces); });
}

} // namespace weft
