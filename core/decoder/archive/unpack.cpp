#include "core/decoder/archive/unpack.hpp"

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/import/child_process.hpp"
#include "core/import/files.hpp"
#include "core/import/limits.hpp"

#include <absl/strings/ascii.h>
#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <clocale>
#include <fstream>

namespace weft {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t bufferBytes = 1 << 20;

/// No symbolic link is ever made, so a name without `..` and without a root stays inside.
fs::path confined(const char* name) {
    fs::path path;
    for (const fs::path& part : fs::path(name != nullptr ? name : "").relative_path())
        if (part != ".." && part != "." && !part.empty())
            path /= part;
    return path;
}

class Unpacker {
public:
    Unpacker(const fs::path& file, fs::path folder)
        : file_(file), folder_(std::move(folder)), limit_(limits::unpackedBytes(sizeOf(file))) {
        archive_read_support_filter_all(reader_.get());
        archive_read_support_format_tar(reader_.get());
        archive_read_support_format_zip(reader_.get());
        archive_read_support_format_7zip(reader_.get());
        archive_read_support_format_raw(reader_.get());
    }

    std::string run() {
        int status = archive_read_open_filename(reader_.get(), file_.c_str(), bufferBytes);
        archive_entry* entry = nullptr;
        for (std::size_t entries = 0; status != ARCHIVE_FATAL; keepAlive()) {
            if (++entries > limits::archiveEntries)
                throw OpenError(
                    fmt::format("has more than the limit of {} entries", formatCount(limits::archiveEntries)));
            status = archive_read_next_header(reader_.get(), &entry);
            if (status == ARCHIVE_EOF)
                return describeTrouble();
            if (status == ARCHIVE_OK || status == ARCHIVE_WARN)
                unpack(entry);
            else
                noteBreak();
        }
        noteBreak();
        return describeTrouble();
    }

private:
    std::string lastError() const {
        const char* reason = archive_error_string(reader_.get());
        return reason != nullptr ? std::string(absl::StripAsciiWhitespace(reason)) : "it is damaged";
    }

    void noteBreak() {
        if (firstBreak_.empty())
            firstBreak_ = lastError();
    }

    std::string describeTrouble() const {
        std::vector<std::string> parts;
        if (!leftOut_.empty())
            parts.push_back(fmt::format("has files that cannot be unpacked, which are left out: {} ({})",
                                        fmt::join(leftOut_, ", "), reasonLeftOut_));
        if (!firstBreak_.empty())
            parts.push_back(fmt::format("cannot be unpacked to its end ({})", firstBreak_));
        return fmt::format("{}", fmt::join(parts, ", and "));
    }

    /// Nothing tells where the damage lies in a file that fails its checksum, and the rest can look like events.
    void leaveOut(const fs::path& path) {
        constexpr std::size_t mostNamed = 8;
        fs::remove(path);
        if (leftOut_.empty())
            reasonLeftOut_ = lastError();
        if (leftOut_.size() <= mostNamed)
            leftOut_.push_back(leftOut_.size() < mostNamed ? path.lexically_relative(folder_).native() : "and more");
    }

    void checkSize(std::uint64_t more) const {
        if (more > limit_ - written_)
            throw OpenError(fmt::format("unpacks to more than the limit of {} for an archive of its size; unpack it "
                                        "yourself and open the folder",
                                        formatBytes(limit_)));
    }

    void unpack(archive_entry* entry) {
        const bool isOneFile = archive_format(reader_.get()) == ARCHIVE_FORMAT_RAW;
        const fs::path path =
            folder_ / (isOneFile ? confined(file_.stem().c_str()) : confined(archive_entry_pathname(entry)));
        const char* linkedTo = archive_entry_hardlink(entry);
        if (linkedTo == nullptr && archive_entry_filetype(entry) != AE_IFREG)
            return;

        std::error_code ignored;
        fs::create_directories(path.parent_path(), ignored);
        if (linkedTo != nullptr) {
            fs::create_hard_link(folder_ / confined(linkedTo), path, ignored);
            return;
        }
        checkSize(static_cast<std::uint64_t>(archive_entry_size(entry)));
        copyData(path);
    }

    void copyData(const fs::path& path) {
        std::ofstream output(path, std::ios::binary);
        // A name that is too long, or is a folder's too, is no part of a trace.
        if (!output && errno != ENOSPC && errno != EDQUOT)
            return;
        la_ssize_t count = 0;
        while (output && (count = archive_read_data(reader_.get(), buffer_.data(), buffer_.size())) > 0) {
            checkSize(count);
            written_ += count;
            output.write(buffer_.data(), count);
            keepAlive();
        }
        if (!output.flush())
            throw std::system_error(errno, std::generic_category());
        if (count == ARCHIVE_FATAL)
            noteBreak();
        else if (count < 0)
            leaveOut(path);
    }

    const fs::path& file_;
    fs::path folder_;
    std::uint64_t limit_;
    std::uint64_t written_ = 0;
    std::string firstBreak_;
    std::vector<std::string> leftOut_;
    std::string reasonLeftOut_;
    std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
    /// What a damaged archive loses of a file is at most this much more than it must.
    std::string buffer_ = std::string(64 << 10, '\0');
};

} // namespace

std::string unpackArchive(const fs::path& archive, const fs::path& folder) {
    // The library converts names to the locale's encoding, and gives up on accents in the default one.
    std::setlocale(LC_CTYPE, "C.UTF-8");
    return Unpacker(archive, folder).run();
}

} // namespace weft
