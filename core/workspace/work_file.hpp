#pragma once

#include "core/workspace/data_file.hpp"
#include "core/workspace/trace_workspace.hpp"

// The file that holds the work on one trace.

namespace weft {

struct WorkContent {
    std::vector<Bookmark> bookmarks;
    std::optional<ViewSettings> view;
    /// The names of other files that were found to be of the same trace.
    std::vector<std::string> includes;
};

std::filesystem::path workFolder(const std::filesystem::path& dataFolder);
DataFile workFile(const std::filesystem::path& dataFolder, const std::string& name);

DataFile::Reader readInto(WorkContent& content);
// These keep the keys that they do not know.
void writeBookmark(nlohmann::json& json, const Bookmark& bookmark);
void writeView(nlohmann::json& json, const ViewSettings& view);

} // namespace weft
