#include "tests/app/program.hpp"

#include "tests/support/fixtures.hpp"

#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <fstream>

namespace weft::test {

namespace {

std::string contentOf(const std::filesystem::path& path) {
    std::ifstream file(path);
    return {std::istreambuf_iterator<char>(file), {}};
}

} // namespace

std::vector<std::string> Outcome::lines() const {
    return absl::StrSplit(output, '\n', absl::SkipEmpty());
}

Outcome runWeft(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), WEFT_PROGRAM);
    return run(std::move(arguments));
}

Outcome run(std::vector<std::string> command) {
    command.insert(command.begin(), {"env", "-uDISPLAY", "-uWAYLAND_DISPLAY", "-uQT_QPA_PLATFORM"});
    std::vector<char*> argv(command.size() + 1);
    std::ranges::transform(command, argv.begin(), [](std::string& argument) { return argument.data(); });

    const ScratchFolder scratch;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, (scratch.path() / "output").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, (scratch.path() / "errors").c_str(), O_WRONLY | O_CREAT, 0600);
    pid_t child = 0;
    const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw std::system_error(error, std::generic_category(), "env");
    int status = 0;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, contentOf(scratch.path() / "output"),
            contentOf(scratch.path() / "errors")};
}

} // namespace weft::test
