#include "core/import/child_process.hpp"

#include "core/base/errors.hpp"
#include "core/base/write_all.hpp"
#include "core/import/files.hpp"
#include "core/store/scratch_space.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

namespace weft {

using namespace std::chrono_literals;

namespace {

/// Not standard output, which libraries print to.
constexpr int pipeToParent = 3;
constexpr std::size_t pipeBytes = 1 << 20;
constexpr auto tick = 250ms;

bool connected = false;

[[noreturn]] void failToStart(std::string_view what, int error) {
    throw OpenError(fmt::format("{} cannot be started: {}.", what, std::strerror(error)));
}

void dieWithParent() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    connected = true;
    // Fails if the parent has died already.
    sendToParent({});
}

/// The letter that `ps` shows.
char stateOf(pid_t id) {
    const std::string status = readHead(fmt::format("/proc/{}/stat", id), 128);
    const std::size_t nameEnd = status.rfind(") ");
    return nameEnd != std::string::npos ? status[nameEnd + 2] : '?';
}

/// Whether a process brings this signal on itself.
bool isCrash(int signal) {
    constexpr std::array crashes{SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGXCPU};
    return std::ranges::find(crashes, signal) != crashes.end();
}

} // namespace

ChildProcess::ChildProcess(const std::filesystem::path& program, std::string_view input, std::chrono::seconds patience)
    : patience_(patience) {
    const FileDescriptor inputFile(memfd_create("request", MFD_CLOEXEC));
    if (!writeAll(inputFile.get(), input))
        failToStart(program.native(), errno);
    const FileDescriptor output = openPipe();

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, inputFile.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output.get(), pipeToParent);
    if (std::getenv("WEFT_DECODER_LOG") == nullptr)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    std::string name = program;
    const std::array<char*, 2> arguments{name.data(), nullptr};
    const int error = posix_spawn(&id_, name.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        failToStart(name, error);
}

ChildProcess::ChildProcess(const std::function<void()>& work, std::chrono::seconds patience) : patience_(patience) {
    const FileDescriptor output = openPipe();
    id_ = fork();
    if (id_ < 0)
        failToStart("A decoder", errno);
    if (id_ > 0)
        return;
    pipe_ = {};
    dup3(output.get(), pipeToParent, O_CLOEXEC);
    dieWithParent();
    try {
        work();
    } catch (const std::system_error& error) {
        exitWithFailure(error);
    } catch (...) {
        std::abort();
    }
    _exit(EXIT_SUCCESS);
}

ChildProcess::~ChildProcess() {
    if (ended())
        return;
    kill(id_, SIGKILL);
    reap();
}

FileDescriptor ChildProcess::openPipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        failToStart("A decoder", errno);
    pipe_ = FileDescriptor(ends[0]);
    fcntl(ends[0], F_SETPIPE_SZ, pipeBytes);
    return FileDescriptor(ends[1]);
}

void ChildProcess::await(std::span<ChildProcess* const> children, int wake) {
    std::vector<pollfd> watched;
    for (const ChildProcess* child : children)
        watched.push_back({child->pipe_.get(), POLLIN, 0});
    watched.push_back({wake, POLLIN, 0});

    const auto start = std::chrono::steady_clock::now();
    poll(watched.data(), watched.size(), tick.count());
    // Any time beyond a tick was time in which this process was stopped too.
    const auto waited = std::min<std::chrono::nanoseconds>(std::chrono::steady_clock::now() - start, tick);
    for (std::size_t index = 0; index < children.size(); ++index) {
        if (watched[index].revents != 0)
            children[index]->readAvailable();
        else if (!children[index]->ended())
            children[index]->noteSilence(std::chrono::round<std::chrono::milliseconds>(waited));
    }
    keepAlive();
}

void ChildProcess::readAvailable() {
    silence_ = {};
    wasStopped_ = false;
    std::memmove(buffer_.data(), buffer_.data() + taken_, filled_ - taken_);
    filled_ -= std::exchange(taken_, 0);
    buffer_.resize(std::max(buffer_.size(), filled_ + pipeBytes / 4));
    const ssize_t count = read(pipe_.get(), buffer_.data() + filled_, buffer_.size() - filled_);
    if (count > 0)
        filled_ += static_cast<std::size_t>(count);
    else if (count == 0 || errno != EINTR)
        reap();
}

void ChildProcess::noteSilence(std::chrono::milliseconds time) {
    const char state = silence_ >= 1s ? stateOf(id_) : '?';
    if (state == 'D')
        return;
    wasStopped_ |= state == 'T' || state == 't';
    silence_ += time;
    if (silence_ <= patience_)
        return;
    wasInterrupted_ = wasStopped_;
    failure_ = wasStopped_ ? "was stopped from outside" : "stopped answering";
    kill(id_, SIGKILL);
}

void ChildProcess::reap() {
    pipe_ = {};
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    if (!failure_.empty() || status == 0)
        return;
    if (!WIFSIGNALED(status)) {
        failure_ = fmt::format("ended with status {}", WEXITSTATUS(status));
        return;
    }
    wasInterrupted_ = !isCrash(WTERMSIG(status));
    failure_ =
        fmt::format("{} ({})", wasInterrupted_ ? "was ended from outside" : "crashed", strsignal(WTERMSIG(status)));
}

std::optional<Message> ChildProcess::receive() {
    MessageHeader header;
    if (filled_ - taken_ < sizeof header)
        return std::nullopt;
    std::memcpy(&header, buffer_.data() + taken_, sizeof header);
    if (filled_ - taken_ - sizeof header < header.size)
        return std::nullopt;
    taken_ += sizeof header + header.size;
    return Message{header.kind, header.stream, {buffer_.data() + taken_ - header.size, header.size}};
}

std::string describeInterruption(const ChildProcess& decoder) {
    return fmt::format("The trace was not read to its end, because a decoder {}; open it again.", decoder.failure());
}

std::string connectToParent() {
    fcntl(pipeToParent, F_SETFD, FD_CLOEXEC);
    dieWithParent();
    std::string input(std::max<off_t>(lseek(STDIN_FILENO, 0, SEEK_END), 0), '\0');
    input.resize(std::max<ssize_t>(pread(STDIN_FILENO, input.data(), input.size(), 0), 0));
    return input;
}

void sendToParent(const Message& message) {
    const MessageHeader header{message.kind, message.stream, message.body.size()};
    std::string frame(reinterpret_cast<const char*>(&header), sizeof header);
    frame += message.body;
    if (!writeAll(pipeToParent, frame))
        _exit(EXIT_FAILURE);
}

void holdParentUntilExit() {
    fcntl(pipeToParent, F_SETFD, 0);
}

void exitWithFailure(std::string_view sentence) {
    sendToParent({MessageKind::Failure, 0, sentence});
    _exit(EXIT_FAILURE);
}

void exitWithFailure(const std::system_error& error) {
    exitWithFailure(describeCacheFailure(error.code().value()));
}

void keepAlive() {
    if (!connected)
        return;
    static auto last = std::chrono::steady_clock::now();
    if (const auto now = std::chrono::steady_clock::now(); now - last > 1s) {
        last = now;
        sendToParent({});
    }
}

} // namespace weft
