#include "core/import/ftrace/cut_file.hpp"

#include "core/import/decoder/integers.hpp"
#include "core/import/files.hpp"
#include "core/import/limits.hpp"

#include <fstream>
#include <map>

namespace weft::ftrace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

std::optional<MendedFile> mendIfCut(const fs::path& file, const fs::path& scratch) {
    // The version is followed by the byte order, the size of a long and the size of a page.
    constexpr auto signature = "\x17\x08\x44tracing6\0"sv;
    constexpr auto tableLabel = "flyrecord\0"sv;
    constexpr std::size_t entryBytes = 16;

    const MappedFile mapped(file);
    const std::string_view bytes = mapped.bytes();
    const std::size_t label = bytes.starts_with(signature) ? bytes.find(tableLabel) : std::string_view::npos;
    if (label == std::string_view::npos || label < signature.size() + 6)
        return std::nullopt;
    const bool bigEndian = bytes[signature.size()] != 0;
    const std::uint64_t pageBytes = std::max<std::uint64_t>(loadInteger(&bytes[signature.size() + 2], 4, bigEndian), 1);

    MendedFile mended{scratch / "mended.dat"};
    std::map<std::size_t, std::uint64_t> corrections;
    std::size_t entry = label + tableLabel.size();
    std::uint64_t tableEnd = bytes.size();
    for (std::uint32_t cpu = 0; cpu < limits::cpus && entry + entryBytes <= tableEnd; ++cpu, entry += entryBytes) {
        const std::uint64_t offset = loadInteger(&bytes[entry], 8, bigEndian);
        const std::uint64_t size = loadInteger(&bytes[entry + 8], 8, bigEndian);
        if (offset % pageBytes != 0)
            break;
        if (size == 0)
            continue;
        tableEnd = std::min(tableEnd, offset);
        const std::uint64_t present = bytes.size() - std::min<std::uint64_t>(offset, bytes.size());
        if (size <= present)
            continue;
        mended.cutCpus.insert(cpu);
        corrections[entry + 8] = present / pageBytes * pageBytes;
        if (present < pageBytes)
            corrections[entry] = 0;
    }
    if (corrections.empty())
        return std::nullopt;

    writeFile(mended.path, bytes);
    std::fstream copy(mended.path, std::ios::binary | std::ios::in | std::ios::out);
    for (const auto& [position, value] : corrections) {
        const std::uint64_t stored = bigEndian ? __builtin_bswap64(value) : value;
        copy.seekp(static_cast<std::streamoff>(position)).write(reinterpret_cast<const char*>(&stored), sizeof stored);
    }
    return mended;
}

} // namespace weft::ftrace
