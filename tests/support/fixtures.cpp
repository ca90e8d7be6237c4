#include "tests/support/fixtures.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace weft::test {

namespace fs = std::filesystem;

fs::path recordedTrace(std::string_view name) {
    return fs::path(WEFT_TEST_TRACES) / name;
}

ScratchFolder::ScratchFolder() {
    std::string pattern = fs::temp_directory_path() / "weft-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr)
        throw std::system_error(errno, std::generic_category(), pattern);
    path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path ScratchFolder::copyOf(std::string_view trace) const {
    fs::copy(recordedTrace(trace), path_ / trace, fs::copy_options::recursive);
    return path_ / trace;
}

} // namespace weft::test
