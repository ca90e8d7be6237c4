#include "core/decoder/ctf/staging.hpp"

#include "core/import/child_process.hpp"
#include "core/import/limits.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <set>

namespace weft::ctf {

namespace fs = std::filesystem;

namespace {

/// Reaches past the first packet's begin time in any known layout.
constexpr std::size_t headBytes = 256;

struct Candidate {
    fs::path path;
    std::uint64_t size = 0;
    std::string head;
};

std::string withoutNumbers(const fs::path& file) {
    std::string name = file.filename();
    std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
    return name;
}

bool isBeginningOf(const Candidate& part, const Candidate& whole) {
    const MappedFile partFile(part.path);
    const MappedFile wholeFile(whole.path);
    constexpr std::size_t step = 16 << 20;
    for (std::size_t offset = 0; offset < partFile.bytes().size(); offset += step, keepAlive())
        if (!wholeFile.bytes().substr(offset).starts_with(partFile.bytes().substr(offset, step)))
            return false;
    return true;
}

/// Also drops a copy that was made while the file still grew.
void dropCopies(std::vector<Candidate>& files) {
    // Of equal files, `chan_0` stays and `chan_0.bak` goes.
    std::ranges::stable_sort(files, [](const Candidate& a, const Candidate& b) {
        return std::tuple(b.size, a.path.filename().native().size()) <
               std::tuple(a.size, b.path.filename().native().size());
    });
    std::vector<Candidate> kept;
    std::multimap<std::string, std::size_t> keptByHead;
    for (Candidate& file : files) {
        bool isCopy = false;
        for (auto other = keptByHead.lower_bound(file.head);
             !isCopy && other != keptByHead.end() && other->first == file.head; ++other)
            isCopy = isBeginningOf(file, kept[other->second]);
        if (!isCopy) {
            keptByHead.emplace(file.head, kept.size());
            kept.push_back(std::move(file));
        }
    }
    files = std::move(kept);
    std::ranges::sort(files, {}, &Candidate::path);
}

void appendBigEndian(std::string& out, std::uint64_t value, int bytes) {
    while (bytes-- > 0)
        out += static_cast<char>(value >> (8 * bytes));
}

} // namespace

StreamFiles selectStreamFiles(const TraceSource& source, std::vector<std::string>& problems) {
    StreamFiles selected;
    std::vector<Candidate> files;
    std::set<std::string> streamNames;
    for (const TraceLocation& location : source) {
        for (const fs::path& path : location.files) {
            Candidate file{path, sizeOf(path), readHead(path, headBytes)};
            if (path.filename() == ctfMetadataName)
                continue;
            if (file.size == 0) {
                selected.silent.push_back(path);
                continue;
            }
            if (access(path.c_str(), R_OK) != 0) {
                problems.push_back(fmt::format("{} cannot be read: {}.", path.native(), std::strerror(errno)));
                selected.silent.push_back(path);
                continue;
            }
            if (startsLikeCtfStream(file.head))
                streamNames.insert(withoutNumbers(path));
            files.push_back(std::move(file));
        }
    }
    // A file that is named like a stream and does not begin like one is a damaged stream. But not all tracers begin
    // their packets with the magic number.
    if (!streamNames.empty())
        std::erase_if(files, [&](const Candidate& file) { return !streamNames.contains(withoutNumbers(file.path)); });
    dropCopies(files);

    for (Candidate& file : files)
        selected.readable.push_back(std::move(file.path));
    return selected;
}

std::vector<std::uint64_t> findPacketStarts(std::string_view bytes, std::string_view traceUuid) {
    const auto findAll = [bytes](const std::string& signature) {
        std::vector<std::uint64_t> starts;
        for (std::size_t at = bytes.find(signature); at != std::string_view::npos; at = bytes.find(signature, at + 1)) {
            starts.push_back(at);
            keepAlive();
        }
        return starts;
    };
    for (const std::string_view suffix : {traceUuid, std::string_view()})
        for (const std::string_view magic : ctfStreamMagics)
            if (std::vector<std::uint64_t> starts = findAll(fmt::format("{}{}", magic, suffix)); !starts.empty())
                return starts;
    return {0};
}

StagedFolder::StagedFolder(const fs::path& scratch, std::string_view metadata) {
    std::string pattern = scratch / "XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr)
        throw std::system_error(errno, std::generic_category());
    path_ = pattern;
    writeFile(path_ / ctfMetadataName, metadata);
}

StagedFolder::~StagedFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

void StagedFolder::addLink(const fs::path& file) {
    fs::create_symlink(file, path_ / std::to_string(files_++));
}

void StagedFolder::addCopy(std::string_view bytes) {
    writeFile(path_ / std::to_string(files_++), bytes);
}

void StagedFolder::addIndex(std::span<const std::uint64_t> packetStarts) {
    constexpr std::uint64_t magic = 0xC1F1DCC1;
    constexpr std::uint64_t entryBytes = 56;
    const std::string name = std::to_string(files_ - 1);
    std::string index;
    for (const std::uint64_t word : {magic, std::uint64_t{1}, std::uint64_t{0}, entryBytes})
        appendBigEndian(index, word, 4);
    // The library goes by the offsets. Of the rest it only checks that times rise and sizes add up to the file's.
    std::uint64_t covered = 0;
    for (std::uint64_t packet = 0; packet < packetStarts.size(); ++packet) {
        const std::uint64_t end = packet + 1 < packetStarts.size() ? packetStarts[packet + 1] : sizeOf(path_ / name);
        const std::uint64_t bits = 8 * (end - std::exchange(covered, end));
        for (const std::uint64_t word :
             {packetStarts[packet], bits, bits, packet + 1, packet + 2, std::uint64_t{0}, std::uint64_t{0}})
            appendBigEndian(index, word, 8);
    }
    fs::create_directory(path_ / "index");
    writeFile(path_ / "index" / (name + ".idx"), index);
}

std::size_t StagedFolder::numberOf(const fs::path& stagedFile) {
    return std::stoul(stagedFile.filename());
}

std::string withoutTracerName(const CtfMetadata& metadata) {
    std::string text = metadata.text;
    static const RE2 name(R"(tracer_name("?\s*[=:]\s*")lttng)", RE2::Latin1);
    RE2::Replace(&text, name, R"(hidden_tracer\1lttng)");
    return text;
}

void restoreTracerName(TraceDescription& description) {
    if (auto entry = description.environment.extract("hidden_tracer"))
        description.environment["tracer_name"] = entry.mapped();
}

std::string channelName(const fs::path& streamFile, std::optional<std::uint32_t> cpu) {
    const std::string file = streamFile.filename();
    std::string name;
    const auto matches = [&](const std::string& pattern) {
        return RE2::FullMatch(file, RE2(pattern, RE2::Latin1), &name);
    };
    return (cpu && matches(fmt::format(R"((.+)_{}_\d+)", *cpu))) || matches(R"((.+)_\d+)") ? name : file;
}

std::optional<std::uint32_t> cpuInName(const fs::path& streamFile, std::string_view channel) {
    static const RE2 numbers(R"(_(\d+)(?:_\d+)?)");
    const std::string file = streamFile.filename();
    std::uint32_t cpu = 0;
    const bool matches = file.starts_with(channel) && RE2::FullMatch(file.substr(channel.size()), numbers, &cpu);
    return matches && cpu < limits::cpus ? std::optional(cpu) : std::nullopt;
}

std::optional<std::string> shortestChannelName(const fs::path& streamFile) {
    static const RE2 pattern(R"((.+?)_\d+(?:_\d+)?)", RE2::Latin1);
    std::string name;
    return RE2::FullMatch(streamFile.filename().native(), pattern, &name) ? std::optional(name) : std::nullopt;
}

} // namespace weft::ctf
