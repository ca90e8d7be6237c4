#include "core/symbols/symbol_search.hpp"

#include "core/base/text.hpp"
#include "core/symbols/symbol_file.hpp"

#include <fmt/core.h>

namespace weft {

namespace {

namespace fs = std::filesystem;

std::vector<fs::path> candidatesFor(const WantedBinary& binary, const std::vector<fs::path>& places) {
    const std::string& id = binary.buildId;
    const fs::path byId = id.size() > 2 ? fmt::format(".build-id/{}/{}.debug", id.substr(0, 2), id.substr(2)) : "";
    std::vector<fs::path> candidates;
    for (const fs::path& place : places) {
        if (std::error_code error; !fs::is_directory(place, error))
            candidates.push_back(place);
        else
            candidates.insert(candidates.end(),
                              {place / binary.path.filename(), place / (binary.path.filename().native() + ".debug"),
                               place / ("/" / binary.path).lexically_normal().relative_path(), place / byId});
    }
    if (!id.empty())
        candidates.insert(candidates.end(), {binary.path, "/usr/lib/debug" / byId});
    return candidates;
}

} // namespace

FoundSymbols findSymbols(const WantedBinary& binary, const std::vector<fs::path>& places) {
    FoundSymbols best;
    for (const fs::path& path : candidatesFor(binary, places)) {
        const std::optional<SymbolFile> file = SymbolFile::open(path);
        if (!file)
            continue;
        const bool isProven = !binary.buildId.empty() && file->buildId() == binary.buildId;
        auto names = isProven || binary.buildId.empty() ? file->functionsAt(binary.addresses) : decltype(best.names)();
        if (names.size() == binary.addresses.size())
            return {path, std::move(names)};
        if (isProven && names.size() > best.names.size())
            best = {path, std::move(names)};
        else if (best.file.empty() && isProven)
            best.problem = fmt::format("{} has no symbols for the traced functions.", printable(path.native()));
        else if (best.file.empty() && best.problem.empty() && path.filename() == binary.path.filename())
            best.problem = fmt::format("{} is not the build that was traced.", printable(path.native()));
    }
    if (best.file.empty() && best.problem.empty())
        best.problem = binary.path.empty()
                           ? "The trace does not tell which program was traced, and no given file fits its calls."
                           : fmt::format("The traced build of {} was not found.", printable(binary.path.native()));
    return best;
}

std::vector<fs::path> foldersBeside(const fs::path& trace) {
    // LTTng's deepest layout is SESSION/ust/uid/1000/64-bit.
    constexpr int deepest = 4;
    fs::path folder = trace;
    for (int level = 0; level < deepest; ++level, folder = folder.parent_path())
        if (folder.filename() == "ust")
            return {trace, folder.parent_path()};
    return {trace};
}

} // namespace weft
