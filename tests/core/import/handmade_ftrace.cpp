#include "tests/core/import/handmade_ftrace.hpp"

#include "core/import/files.hpp"
#include "tests/support/fixtures.hpp"

namespace weft::test {

using namespace std::string_literals;

namespace {

constexpr std::uint32_t pageBytes = 4096;

template <class Size>
std::string sized(const std::string& text) {
    return bytesOf(static_cast<Size>(text.size())) + text;
}

std::string option(std::uint16_t id, const std::string& value) {
    return bytesOf(id) + sized<std::uint32_t>(value + '\0');
}

std::string bytesOfPage(const FtracePage& page) {
    constexpr std::uint64_t timeExtension = 30;
    std::string data = page.followsPause ? bytesOf(timeExtension) : "";
    std::uint32_t delta = 0;
    for (const std::string& fields : page.events) {
        const std::string event = bytesOf<std::uint32_t>(1) + bytesOf<std::int32_t>(100) + fields;
        data += bytesOf<std::uint32_t>(std::exchange(delta, 10) << 5 | event.size() / 4) + event;
    }
    const std::uint64_t flags = !page.missed ? 0 : *page.missed == 0 ? 0x8000'0000 : 0xC000'0000;
    std::string bytes = bytesOf(page.time) + bytesOf(data.size() | flags) + data + bytesOf(page.missed.value_or(0));
    bytes.resize(pageBytes);
    return bytes;
}

void appendBuffer(std::string& file, const std::vector<std::vector<FtracePage>>& cpus, const std::string& clock) {
    const std::uint64_t start = (file.size() / pageBytes + 2) * pageBytes;
    std::string pages;
    file += "flyrecord\0"s;
    for (const std::vector<FtracePage>& cpu : cpus) {
        file += bytesOf(start + pages.size()) + bytesOf(cpu.size() * pageBytes);
        for (const FtracePage& page : cpu)
            pages += bytesOfPage(page);
    }
    file += sized<std::uint64_t>('[' + clock + "]\n");
    file.resize(start);
    file += pages;
}

} // namespace

std::string HandmadeFtrace::bytes() const {
    const std::string format = "name: " + name + "\nID: 1\nformat:\n" +
                               "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
                               "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n" +
                               fields + "\nprint fmt: " + printFormat + '\n';
    std::string file = "\x17\x08\x44tracing6\0\0\x08"s + bytesOf(pageBytes) + "header_page\0"s;
    file += sized<std::uint64_t>("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
                                 "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
                                 "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
                                 "\tfield: char data;\toffset:16;\tsize:4080;\tsigned:1;\n");
    file += "header_event\0"s + sized<std::uint64_t>("\n") + bytesOf(0) + bytesOf(1) + system + '\0' + bytesOf(1);
    file += sized<std::uint64_t>(format) + sized<std::uint32_t>("") + sized<std::uint32_t>(strings);
    file += sized<std::uint64_t>(threadNames) + bytesOf(static_cast<std::uint32_t>(cpus.size())) + "options  \0"s;
    file += option(2, statistics) + option(4, '[' + clock + "]\n");
    const std::size_t instanceOffset = file.size() + 6;
    if (!instanceCpus.empty())
        file += option(3, bytesOf<std::uint64_t>(0) + "second");
    file += bytesOf<std::uint16_t>(0);
    appendBuffer(file, cpus, clock);
    if (!instanceCpus.empty()) {
        file.replace(instanceOffset, 8, bytesOf(file.size()));
        appendBuffer(file, instanceCpus, clock);
    }
    return file;
}

ImportedTrace HandmadeFtrace::import(std::size_t bytesCutOff) const {
    const ScratchFolder folder;
    const std::string whole = bytes();
    writeFile(folder.path() / "trace.dat", whole.substr(0, whole.size() - bytesCutOff));
    return importTrace(folder.path());
}

} // namespace weft::test
