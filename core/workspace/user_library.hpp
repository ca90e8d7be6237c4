#pragma once

#include "core/workspace/data_file.hpp"

#include <map>
#include <vector>

namespace weft {

/// What the user keeps for all traces. Changes are saved as TraceWorkspace's are, and throw SaveError.
class UserLibrary {
public:
    /// The paths that were opened together.
    using RecentTrace = std::vector<std::filesystem::path>;

    static constexpr std::size_t maxHistory = 50;
    static constexpr std::size_t maxRecentTraces = 20;

    struct Content {
        /// By the name that the user gave.
        std::map<std::string, std::string> savedFilters;
        /// By event name. See core/wording/display_template.hpp.
        std::map<std::string, std::string> templates;
        // The latest first.
        std::vector<std::string> filterHistory;
        std::vector<RecentTrace> recentTraces;

        bool operator==(const Content&) const = default;
    };

    explicit UserLibrary(const std::filesystem::path& folder = userDataFolder());

    const Content& content() const { return content_; }
    /// A sentence to show to the user if the file is damaged or comes from a later release; else empty.
    const std::string& problem() const { return problem_; }

    /// Takes in what other windows have saved.
    void reload();

    void saveFilter(const std::string& name, const std::string& filter);
    void removeFilter(const std::string& name);
    void addToHistory(const std::string& filter);
    /// An empty pattern removes it.
    void setTemplate(const std::string& eventName, const std::string& pattern);
    /// Makes the paths absolute.
    void addRecentTrace(const RecentTrace& paths);

private:
    using Change = std::function<void(Content&)>;

    void update(Change change);

    DataFile file_;
    Content content_;
    /// Those that could not be saved are tried again with the next.
    std::vector<Change> unsaved_;
    std::string problem_;
};

} // namespace weft
