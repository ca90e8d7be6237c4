#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/import/ctf_files.hpp"
#include "core/import/files.hpp"
#include "core/import/import.hpp"
#include "core/import/limits.hpp"
#include "core/import/ltt_files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <set>

namespace weft {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t headBytes = 4096;
constexpr std::size_t signatureBytes = 512;

/// Unwinds a search that is no longer wanted.
struct SearchStopped {};

void heed(const std::stop_token& stop) {
    if (stop.stop_requested())
        throw SearchStopped();
}

struct Listing {
    std::vector<fs::path> files;
    std::vector<fs::path> folders;
    std::error_code error;
};

Listing list(const fs::path& folder, const std::stop_token& stop) {
    Listing listing;
    for (fs::directory_iterator entry(folder, listing.error), end; entry != end; entry.increment(listing.error)) {
        heed(stop);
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

/// The format has no magic number. These are the settings that its packers use, a dictionary of a multiple of 64 kB,
/// and then a size that is unknown or believable.
bool startsLikeLzma(std::string_view head) {
    using namespace std::string_view_literals;
    constexpr std::size_t headerBytes = 13;
    const std::string_view header = head.substr(0, headerBytes);
    return header.size() == headerBytes && header.starts_with("\x5d\0\0"sv) &&
           (header.ends_with("\xff\xff\xff\xff\xff\xff\xff\xff") || header.ends_with("\0\0\0"sv));
}

bool startsLikeArchive(std::string_view head) {
    constexpr std::size_t tarMagicOffset = 257;
    // gzip, xz, Zstandard, bzip2, LZ4, zip and 7-Zip.
    constexpr std::array magics{"\x1f\x8b\x08",     "\xfd\x37zXZ", "\x28\xb5\x2f\xfd", "BZh",
                                "\x04\x22\x4d\x18", "PK\x03\x04",  "7z\xbc\xaf"};
    return std::ranges::any_of(magics, [head](const char* magic) { return head.starts_with(magic); }) ||
           head.substr(std::min(head.size(), tarMagicOffset)).starts_with("ustar") || startsLikeLzma(head);
}

/// For what is one file.
std::optional<TraceFormat> formatOfFile(std::string_view head) {
    if (head.starts_with("\x17\x08\x44tracing"))
        return TraceFormat::Ftrace;
    if (head.starts_with("PERFILE2") || head.starts_with("2ELIFREP"))
        return TraceFormat::Perf;
    return startsLikeArchive(head) ? std::optional(TraceFormat::Archive) : std::nullopt;
}

bool isForbidden(const fs::path& path) {
    return access(path.c_str(), R_OK) != 0 && errno == EACCES;
}

/// Looks at first bytes only. Streams without their metadata count too, so that the user hears what is missing.
std::optional<TraceLocation> traceInFolder(const fs::path& folder, std::vector<fs::path> files,
                                           const std::stop_token& stop) {
    // One link to a stream makes no trace of its folder.
    const auto anyFile = [&](auto test) {
        return std::ranges::any_of(files, [&](const fs::path& file) {
            heed(stop);
            return test(readHead(file, signatureBytes)) && !fs::is_symlink(file);
        });
    };
    if (startsLikeCtfMetadata(readHead(folder / ctfMetadataName, headBytes)) || anyFile(startsLikeCtfStream)) {
        // The library would need minutes to tell how many streams they are.
        if (files.size() > limits::streams + 1)
            throw OpenError(fmt::format("{} has more stream files than the limit of {}.", folder.native(),
                                        formatCount(limits::streams)));
        return TraceLocation{TraceFormat::Ctf, folder, files};
    }

    const bool isEarliestLtt = sizeOf(folder / lttControlFolder / "facilities_0") > 0;
    if (!isEarliestLtt && !startsLikeLttStream(readHead(folder / lttMetadataName, signatureBytes)) &&
        !anyFile(startsLikeLttStream))
        return std::nullopt;
    std::ranges::copy(list(folder / lttControlFolder, stop).files, std::back_inserter(files));
    return TraceLocation{TraceFormat::Ltt, folder, files};
}

bool contains(const fs::path& outer, const fs::path& inner) {
    return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

class FolderWalk {
public:
    explicit FolderWalk(std::stop_token stop) : stop_(std::move(stop)) {}

    std::vector<TraceLocation> from(const fs::path& given) {
        std::error_code error;
        const fs::path path = fs::canonical(given, error);
        if (std::error_code ignored; fs::is_fifo(given, ignored))
            throw OpenError(fmt::format("{} is a pipe; save the trace to a file and open that.", given.native()));
        if (error == std::errc::no_such_file_or_directory)
            throw OpenError(fmt::format("{} does not exist.", given.native()));
        const bool isFolder = !error && fs::is_directory(path, error);
        if (isFolder)
            error = descend(path);
        else if (!error && access(path.c_str(), R_OK) != 0)
            error.assign(errno, std::generic_category());
        else if (!error)
            addIfTrace(path);
        if (error)
            throw OpenError(fmt::format("{} cannot be read: {}.", given.native(), error.message()));

        if (found_.empty() && archives_.empty() && !forbidden_.empty())
            throw OpenError(fmt::format("{} cannot be read: {}.", forbidden_.front().native(), std::strerror(EACCES)));

        // An archive beside traces is mostly a copy of them, and a folder of many archives may hold anything.
        if (found_.empty() && archives_.size() == 1)
            return std::move(archives_);
        if (found_.empty() && !archives_.empty())
            throw OpenError(fmt::format("{} holds no trace but {} archives; open the one that you mean.",
                                        given.native(), archives_.size()));

        // A file's own folder may be where its link lies, or where the link leads.
        if (found_.empty() && !isFolder)
            lookAround(fs::canonical(fs::absolute(given).parent_path()));
        if (found_.empty() && (!isFolder || path.filename() == "index"))
            lookAround(path.parent_path());
        if (found_.empty())
            throw OpenError(fmt::format("{} {}.", given.native(), isFolder ? "holds no trace" : "is not a trace"));

        // A kernel trace is often root's alone, and must not go missing from its session without a word.
        for (const fs::path& folder : forbiddenTraces_)
            found_.push_back({TraceFormat::Ctf, folder, {folder, folder / ctfMetadataName}});
        return std::move(found_);
    }

private:
    std::error_code descend(const fs::path& folder) {
        heed(stop_);
        if (!visited_.insert(folder).second)
            return {};
        const Listing listing = list(folder, stop_);
        if (std::optional<TraceLocation> trace = traceInFolder(folder, listing.files, stop_)) {
            found_.push_back(std::move(*trace));
            if (found_.back().format == TraceFormat::Ltt)
                return {};
        } else if (isForbidden(folder / ctfMetadataName) && folder.filename() != "lost+found" &&
                   folder.filename() != "index") {
            forbiddenTraces_.push_back(folder);
        }
        if (listing.error == std::errc::permission_denied)
            forbidden_.push_back(folder);
        for (const fs::path& file : listing.files)
            addIfTrace(file);
        for (const fs::path& entry : listing.folders) {
            std::error_code error;
            const fs::path inner = fs::canonical(entry, error);
            // A link to a folder above would bring in the neighbours of what was asked for.
            if (!error && !contains(inner, folder))
                descend(inner);
        }
        return listing.error;
    }

    void addIfTrace(const fs::path& file) {
        heed(stop_);
        if (const std::optional<TraceFormat> format = formatOfFile(readHead(file, signatureBytes)))
            (format == TraceFormat::Archive ? archives_ : found_).push_back({*format, file, {file}});
        else if (isForbidden(file))
            forbidden_.push_back(file);
    }

    void lookAround(fs::path folder) {
        if (folder.filename() == "index")
            folder = folder.parent_path();
        if (std::optional<TraceLocation> trace = traceInFolder(folder, list(folder, stop_).files, stop_))
            found_.push_back(std::move(*trace));
    }

    std::stop_token stop_;
    std::set<fs::path> visited_;
    std::vector<TraceLocation> found_;
    std::vector<TraceLocation> archives_;
    /// Files and folders that the user may not read, and those of the folders that may be traces.
    std::vector<fs::path> forbidden_;
    std::vector<fs::path> forbiddenTraces_;
};

} // namespace

std::vector<TraceLocation> findTraces(std::span<const fs::path> paths, const std::stop_token& stop) {
    std::map<fs::path, TraceLocation> byPath;
    try {
        for (const fs::path& path : paths)
            for (const TraceLocation& location : FolderWalk(stop).from(path))
                byPath.try_emplace(location.path, location);
    } catch (const SearchStopped&) {
        return {};
    }
    std::vector<TraceLocation> locations;
    locations.reserve(byPath.size());
    for (auto& entry : byPath)
        locations.push_back(std::move(entry.second));
    return locations;
}

} // namespace weft
