#include "core/import/files.hpp"
#include "core/store/scratch_space.hpp"
#include "core/workspace/trace_workspace.hpp"
#include "core/workspace/user_library.hpp"

#include <cstdlib>

using namespace weft;
namespace fs = std::filesystem;

namespace {

void require(bool holds) {
    if (!holds)
        std::abort();
}

void changeWorkspace(const fs::path& folder) {
    const TraceIdentity identity{{{.name = "trace"}}};
    TraceWorkspace workspace(identity, folder);
    const std::vector<Bookmark> bookmarks = workspace.bookmarks();
    ViewSettings view = workspace.view();
    view.filter += "more";

    const std::string id = workspace.saveBookmark({.title = "new"});
    workspace.updateView([&](ViewSettings& changed) { changed = view; });

    const TraceWorkspace reopened(identity, folder);
    std::vector<Bookmark> kept = reopened.bookmarks();
    require(std::erase_if(kept, [&](const Bookmark& bookmark) { return bookmark.id == id; }) == 1);
    require(kept == bookmarks && reopened.view() == view && reopened.problems().empty());
}

void changeLibrary(const fs::path& folder) {
    UserLibrary library(folder);
    UserLibrary::Content wanted = library.content();
    wanted.savedFilters["new"] = "tid == 1";

    library.saveFilter("new", "tid == 1");

    const UserLibrary reopened(folder);
    require(reopened.content() == wanted && reopened.problem().empty());
}

} // namespace

/// The input serves as both kinds of file. A change must be saved without loss of anything that was read, or refused.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const ScratchSpace scratch({});
    fs::create_directory(scratch.path() / "traces");
    for (const auto& [file, change] :
         {std::pair("traces/trace.json", &changeWorkspace), {"library.json", &changeLibrary}}) {
        writeFile(scratch.path() / file, {data, size});
        try {
            change(scratch.path());
        } catch (const SaveError&) {
            require(readHead(scratch.path() / file, size + 1) == std::string_view(data, size));
        }
    }
    return 0;
}
