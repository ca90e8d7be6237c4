#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "core/base/errors.hpp"
#include "core/base/installation.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>

namespace weft {

namespace {

[[noreturn]] void becomeWindow(char** argv) {
    const std::filesystem::path window = helperProgram("weft-window");
    execv(window.c_str(), argv);
    throw OpenError(fmt::format("{} cannot be started: {}.", window.native(), std::strerror(errno)));
}

void run(const CommandLine& line, char** argv) {
    switch (line.command) {
    case Command::Window: becomeWindow(argv);
    case Command::Info: return runInfo(line);
    case Command::Events: return runEvents(line);
    case Command::State: return runState(line);
    case Command::Stats: return runStats(line);
    case Command::Latency: return runLatency(line);
    case Command::Why: return runWhy(line);
    case Command::Bookmarks: return runBookmarks(line);
    case Command::Cache: return runCache(line);
    }
}

} // namespace

} // namespace weft

int main(int argc, char** argv) {
    using namespace weft;
    try {
        run(parseCommandLine(argc, argv), argv);
        finishOutput();
        return Done;
    } catch (const InputError& error) {
        complain(error.what());
        return WrongCall;
    } catch (const std::exception& error) {
        complain(error.what());
        return NothingRead;
    }
}
