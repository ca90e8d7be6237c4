#include "core/decoder/ftrace/open_file.hpp"

#include "core/base/errors.hpp"

#include <dlfcn.h>
#include <sys/resource.h>

#include <utility>

namespace {

bool skipsFormats = false;
/// Those of the file that is being opened with its formats.
weft::ftrace::SavedTables* wantedTables = nullptr;

template <class Function>
Function* originalOf(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

std::uint64_t peakMemory() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
}

} // namespace

// libtracecmd has no way to open a file without its formats, and libtraceevent none to list the tables that it is
// given. So these stand between the two.

tep_errno tep_parse_event(tep_handle* tep, const char* buf, unsigned long size, const char* sys) {
    return skipsFormats ? tep_errno{} : originalOf<decltype(tep_parse_event)>("tep_parse_event")(tep, buf, size, sys);
}

int tep_parse_kallsyms(tep_handle* tep, const char* kallsyms) {
    return skipsFormats ? 0 : originalOf<decltype(tep_parse_kallsyms)>("tep_parse_kallsyms")(tep, kallsyms);
}

int tep_parse_saved_cmdlines(tep_handle* tep, const char* buf) {
    if (wantedTables != nullptr)
        wantedTables->threadNames = weft::ftrace::parseThreadNames(buf);
    return originalOf<decltype(tep_parse_saved_cmdlines)>("tep_parse_saved_cmdlines")(tep, buf);
}

int tep_parse_printk_formats(tep_handle* tep, const char* buf) {
    if (wantedTables != nullptr)
        wantedTables->strings = weft::ftrace::parseKernelStrings(buf);
    return originalOf<decltype(tep_parse_printk_formats)>("tep_parse_printk_formats")(tep, buf);
}

namespace weft::ftrace {

OpenFile::OpenFile(const std::filesystem::path& file, Formats formats) {
    tracecmd_set_loglevel(TEP_LOG_NONE);
    skipsFormats = formats == Formats::Skipped;
    wantedTables = skipsFormats ? nullptr : &tables_;
    buffers_.emplace_back(tracecmd_open(file.c_str(), TRACECMD_FL_LOAD_NO_PLUGINS));
    skipsFormats = false;
    wantedTables = nullptr;
    if (!buffers_.front())
        throw OpenError("libtracecmd cannot open it");
    for (int instance = 0; instance < tracecmd_buffer_instances(buffer(0)); ++instance)
        buffers_.emplace_back(tracecmd_buffer_instance_handle(buffer(0), instance));
    if (const char* statistics = tracecmd_get_cpustats(buffer(0)); statistics != nullptr && formats == Formats::Parsed)
        tables_.losses = parseLosses(statistics);
}

std::string OpenFile::instanceName(std::size_t index) const {
    return index == 0 ? "" : tracecmd_buffer_instance_name(buffer(0), static_cast<int>(index) - 1);
}

CpuLosses OpenFile::lossesOf(const StreamDescription& stream) const {
    const auto found = tables_.losses.find({instanceName(stream.channel), *stream.cpu});
    return found != tables_.losses.end() ? found->second : CpuLosses();
}

OpenFile::~OpenFile() {
    while (!buffers_.empty())
        buffers_.pop_back();
}

const OpenFile& SharedFile::records() {
    if (!formats_) {
        formats_.emplace(path_, OpenFile::Formats::Parsed);
        layouts_.emplace(formats(), formats_->tables().strings);
        peakAtStart_ = peakMemory();
    }
    // Each opening goes through the whole file's table of chunks, so their number must not grow with the file.
    constexpr std::uint64_t leastPerOpening = 32'000'000;
    constexpr std::uint64_t mostOpenings = 64;
    if (records_)
        bytesRead_ += tracecmd_page_size(records_->buffer(0));
    if (bytesRead_ > std::max(leastPerOpening, bytes_ / mostOpenings) &&
        peakMemory() > peakAtStart_ + std::exchange(bytesRead_, 0) / 2)
        records_.reset();
    if (!records_) {
        records_.emplace(path_, OpenFile::Formats::Skipped);
        ++openings_;
    }
    return *records_;
}

} // namespace weft::ftrace
