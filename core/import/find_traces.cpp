#include "core/base/errors.hpp"
#include "core/import/ctf_files.hpp"
#include "core/import/files.hpp"
#include "core/import/import.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace weft {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t headBytes = 4096;

struct Listing {
    std::vector<fs::path> files;
    std::vector<fs::path> folders;
    std::error_code error;
};

Listing list(const fs::path& folder) {
    Listing listing;
    for (fs::directory_iterator entry(folder, listing.error), end; entry != end; entry.increment(listing.error)) {
        std::error_code ignored;
        if (entry->path().filename().native().starts_with('.'))
            continue;
        if (entry->is_directory(ignored))
            listing.folders.push_back(*entry);
        else if (entry->is_regular_file(ignored))
            listing.files.push_back(*entry);
    }
    std::ranges::sort(listing.files);
    std::ranges::sort(listing.folders);
    return listing;
}

/// Streams without their metadata count too, so that the user hears what is missing.
std::optional<TraceLocation> traceInFolder(const fs::path& folder, const std::vector<fs::path>& files) {
    const auto isStream = [](const fs::path& file) { return startsLikeCtfStream(readHead(file, 4)); };
    if (startsLikeCtfMetadata(readHead(folder / ctfMetadataName, headBytes)) || std::ranges::any_of(files, isStream))
        return TraceLocation{TraceFormat::Ctf, folder, files};
    return std::nullopt;
}

bool contains(const fs::path& outer, const fs::path& inner) {
    return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

class Search {
public:
    std::vector<TraceLocation> from(const fs::path& given) {
        std::error_code error;
        const fs::path path = fs::canonical(given, error);
        if (error == std::errc::no_such_file_or_directory)
            throw OpenError(fmt::format("{} does not exist.", given.native()));
        const bool isFolder = !error && fs::is_directory(path, error);
        if (isFolder)
            error = descend(path);
        if (error)
            throw OpenError(fmt::format("{} cannot be read: {}.", given.native(), error.message()));

        // A file's own folder may be where its link lies, or where the link leads.
        if (found_.empty() && !isFolder)
            lookAround(fs::canonical(fs::absolute(given).parent_path()));
        if (found_.empty() && (!isFolder || path.filename() == "index"))
            lookAround(path.parent_path());
        if (found_.empty())
            throw OpenError(fmt::format("{} {}.", given.native(), isFolder ? "holds no trace" : "is not a trace"));
        return std::move(found_);
    }

private:
    std::error_code descend(const fs::path& folder) {
        if (!visited_.insert(folder).second)
            return {};
        const Listing listing = list(folder);
        if (std::optional<TraceLocation> trace = traceInFolder(folder, listing.files))
            found_.push_back(std::move(*trace));
        for (const fs::path& entry : listing.folders) {
            std::error_code error;
            const fs::path inner = fs::canonical(entry, error);
            // A link to a folder above would bring in the neighbours of what was asked for.
            if (!error && !contains(inner, folder))
                descend(inner);
        }
        return listing.error;
    }

    void lookAround(fs::path folder) {
        if (folder.filename() == "index")
            folder = folder.parent_path();
        if (std::optional<TraceLocation> trace = traceInFolder(folder, list(folder).files))
            found_.push_back(std::move(*trace));
    }

    std::set<fs::path> visited_;
    std::vector<TraceLocation> found_;
};

} // namespace

std::vector<TraceLocation> findTraces(std::span<const fs::path> paths) {
    std::map<fs::path, TraceLocation> byPath;
    for (const fs::path& path : paths)
        for (const TraceLocation& location : Search().from(path))
            byPath.try_emplace(location.path, location);
    std::vector<TraceLocation> locations;
    locations.reserve(byPath.size());
    for (auto& entry : byPath)
        locations.push_back(std::move(entry.second));
    return locations;
}

} // namespace weft
