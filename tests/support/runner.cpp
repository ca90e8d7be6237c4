#include "tests/support/runner.hpp"

#define CATCH_CONFIG_RUNNER
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

#include <cstdlib>

namespace weft::test {

int runTests(int argc, char** argv) {
    const ScratchFolder home;
    for (const char* name : {"XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"})
        setenv(name, (home.path() / name).c_str(), 1);
    return Catch::Session().run(argc, argv);
}

} // namespace weft::test
