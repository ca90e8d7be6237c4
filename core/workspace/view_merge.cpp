#include "core/workspace/view_merge.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>

namespace weft {

namespace {

constexpr std::array keyLists{&ViewSettings::pinned, &ViewSettings::hidden, &ViewSettings::order};

std::vector<std::string> wordsOf(const std::string& optionKey) {
    return absl::StrSplit(optionKey, '/');
}

bool isAboutRow(const std::string& optionKey) {
    return optionKey.find('/') != std::string::npos;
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

template <class Item>
void addMissing(std::vector<Item>& list, const std::vector<Item>& more) {
    for (const Item& item : more)
        if (!holds(list, item))
            list.push_back(item);
}

} // namespace

ViewSettings merged(ViewSettings theirs, const ViewSettings& before, const ViewSettings& after) {
    takeChange(theirs.range, before.range, after.range);
    takeChange(theirs.cursor, before.cursor, after.cursor);
    takeChange(theirs.filter, before.filter, after.filter);
    takeChange(theirs.symbolPaths, before.symbolPaths, after.symbolPaths);
    for (const auto list : keyLists)
        takeChange(theirs.*list, before.*list, after.*list);
    for (const auto& option : before.options)
        if (!after.options.contains(option.first))
            theirs.options.erase(option.first);
    for (const auto& option : after.options)
        if (!holds(before.options, option))
            theirs.options[option.first] = option.second;
    return theirs;
}

void addRows(ViewSettings& view, const ViewSettings& other) {
    addMissing(view.pinned, other.pinned);
    addMissing(view.hidden, other.hidden);
    addMissing(view.symbolPaths, other.symbolPaths);
    for (const auto& option : other.options)
        if (isAboutRow(option.first))
            view.options.insert(option);
}

void renameHost(ViewSettings& view, const std::string& from, const std::string& to) {
    if (from == to)
        return;
    for (const auto list : keyLists)
        for (ThreadKey& key : view.*list)
            if (key.host == from)
                key.host = to;
    // An empty word of a key need not be its host.
    if (from.empty() || to.empty())
        return;
    for (const auto& [key, value] : std::exchange(view.options, {})) {
        std::vector<std::string> words = wordsOf(key);
        std::replace(words.begin() + 1, words.end(), from, to);
        view.options[absl::StrJoin(words, "/")] = value;
    }
}

ViewSettings shareOf(const ViewSettings& view, std::size_t file, std::span<const ViewSettings> stored,
                     const std::function<std::optional<std::size_t>(const std::string&)>& fileOfHost) {
    const auto belongs = [&](const auto& isIn, std::optional<std::size_t> home) {
        return std::ranges::any_of(stored, isIn) ? isIn(stored[file]) : home.value_or(0) == file;
    };
    ViewSettings share = file == 0 ? view : ViewSettings();
    for (const auto list : {&ViewSettings::pinned, &ViewSettings::hidden}) {
        share.*list = view.*list;
        std::erase_if(share.*list, [&](const ThreadKey& key) {
            return !belongs([&](const ViewSettings& each) { return holds(each.*list, key); }, fileOfHost(key.host));
        });
    }
    share.symbolPaths = view.symbolPaths;
    std::erase_if(share.symbolPaths, [&](const std::filesystem::path& path) {
        return !belongs([&](const ViewSettings& each) { return holds(each.symbolPaths, path); }, std::nullopt);
    });
    share.options = view.options;
    std::erase_if(share.options, [&](const auto& option) {
        if (!isAboutRow(option.first))
            return file != 0;
        std::optional<std::size_t> home;
        for (const std::string& word : wordsOf(option.first))
            home = home ? home : fileOfHost(word);
        return !belongs([&](const ViewSettings& each) { return each.options.contains(option.first); }, home);
    });
    return share;
}

} // namespace weft
