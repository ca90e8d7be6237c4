#include "core/decoder/ftrace/cut_file.hpp"

#include "core/decoder/integers.hpp"
#include "core/import/files.hpp"
#include "core/import/limits.hpp"

#include <fstream>
#include <map>

namespace weft::ftrace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

namespace {

/// The version is followed by the byte order, the size of a long and the size of a page.
constexpr auto signature = "\x17\x08\x44tracing6\0"sv;
constexpr auto optionsLabel = "options  \0"sv;
constexpr auto tableLabel = "flyrecord\0"sv;
constexpr std::size_t entryBytes = 16;

class Mender {
public:
    /// `label` is where the main buffer's table begins.
    Mender(std::string_view bytes, std::size_t label)
        : bytes_(bytes), bigEndian_(bytes[signature.size()] != 0),
          pageBytes_(std::max<std::uint64_t>(number(signature.size() + 2, 4), 1)) {
        const std::size_t options = bytes.rfind(optionsLabel, label);
        cpus_ =
            static_cast<std::uint32_t>(std::min<std::uint64_t>(number(std::min(options, label) - 4, 4), limits::cpus));
        mendTable(0, label);
        if (options != std::string_view::npos)
            mendInstances(options + optionsLabel.size(), label);
    }

    std::optional<MendedFile> write(const fs::path& path) const {
        if (corrections_.empty())
            return std::nullopt;
        writeFile(path, bytes_);
        std::fstream copy(path, std::ios::binary | std::ios::in | std::ios::out | std::ios::ate);
        // For the instances that have lost their table: one without data, and the length of no clock's name.
        copy << tableLabel << std::string(cpus_ * entryBytes + 8, '\0');
        for (const auto& [position, value] : corrections_) {
            const std::uint64_t stored = bigEndian_ ? __builtin_bswap64(value) : value;
            copy.seekp(static_cast<std::streamoff>(position))
                .write(reinterpret_cast<const char*>(&stored), sizeof stored);
        }
        if (!copy.flush())
            throw std::system_error(errno, std::generic_category(), path);
        return MendedFile{path, cutCpus_};
    }

private:
    std::uint64_t number(std::size_t position, std::size_t size) const {
        return loadInteger(&bytes_[position], size, bigEndian_);
    }

    void mendTable(std::uint32_t buffer, std::size_t label) {
        std::size_t entry = label + tableLabel.size();
        for (std::uint32_t cpu = 0; cpu < cpus_ && entry + entryBytes <= bytes_.size(); ++cpu, entry += entryBytes) {
            const std::uint64_t present = bytes_.size() - std::min<std::uint64_t>(number(entry, 8), bytes_.size());
            if (number(entry + 8, 8) <= present)
                continue;
            cutCpus_.emplace(buffer, cpu);
            corrections_[entry + 8] = present / pageBytes_ * pageBytes_;
            if (present < pageBytes_)
                corrections_[entry] = 0;
        }
    }

    /// An option is its kind, its size and its value. That of an instance begins with the offset of its table.
    void mendInstances(std::size_t option, std::size_t end) {
        constexpr std::size_t headerBytes = 6;
        constexpr std::uint64_t instanceKind = 3;
        for (std::uint32_t buffer = 0; option + headerBytes + 8 <= end; option += headerBytes + number(option + 2, 4)) {
            if (number(option, 2) != instanceKind)
                continue;
            ++buffer;
            const std::uint64_t label = number(option + headerBytes, 8);
            if (label < bytes_.size() && bytes_.size() - label >= tableLabel.size() + cpus_ * entryBytes) {
                mendTable(buffer, label);
                continue;
            }
            corrections_[option + headerBytes] = bytes_.size();
            for (std::uint32_t cpu = 0; cpu < cpus_; ++cpu)
                cutCpus_.emplace(buffer, cpu);
        }
    }

    std::string_view bytes_;
    bool bigEndian_;
    std::uint64_t pageBytes_;
    std::uint32_t cpus_ = 0;
    std::map<std::size_t, std::uint64_t> corrections_;
    decltype(MendedFile::cutCpus) cutCpus_;
};

} // namespace

std::optional<MendedFile> mendIfCut(const fs::path& file, const fs::path& scratch) {
    const MappedFile mapped(file);
    const std::string_view bytes = mapped.bytes();
    const std::size_t label = bytes.starts_with(signature) ? bytes.find(tableLabel) : std::string_view::npos;
    if (label == std::string_view::npos || label < signature.size() + 6)
        return std::nullopt;
    return Mender(bytes, label).write(scratch / "mended.dat");
}

} // namespace weft::ftrace
