#pragma once

#include "core/base/file_descriptor.hpp"
#include "core/import/protocol.hpp"

#include <functional>
#include <memory>

namespace weft {

/// A process that sends messages to this one. It is killed with this object, or when it stays silent for too long.
class ChildProcess {
public:
    /// Runs a program that calls connectToParent(). Throws OpenError.
    ChildProcess(const std::filesystem::path& program, std::string_view input, std::chrono::seconds patience);
    /// Runs `work` in a copy of this process, which must have one thread only.
    ChildProcess(const std::function<void()>& work, std::chrono::seconds patience);
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// Waits a moment at most for any of them to send or end, or for `wake` to become readable.
    static void await(std::span<ChildProcess* const> children, int wake = -1);

    /// The next whole message that has arrived. Its body is valid until the next await().
    std::optional<Message> receive();

    bool ended() const { return !pipe_; }
    /// Empty if it ended well, or else like "crashed (Aborted)".
    const std::string& failure() const { return failure_; }
    /// It was killed or stopped from outside, so its failure says nothing about its input.
    bool wasInterrupted() const { return wasInterrupted_; }

private:
    FileDescriptor openPipe();
    void readAvailable();
    void noteSilence(std::chrono::milliseconds time);
    void reap();

    pid_t id_ = 0;
    FileDescriptor pipe_;
    std::chrono::milliseconds patience_;
    std::chrono::milliseconds silence_{0};
    std::string buffer_;
    std::size_t taken_ = 0;
    std::size_t filled_ = 0;
    std::string failure_;
    bool wasStopped_ = false;
    bool wasInterrupted_ = false;
};

/// The sentence for a child that wasInterrupted().
std::string describeInterruption(const ChildProcess& decoder);

// For the child's side.

/// Makes this process die with its parent, and returns its input.
std::string connectToParent();
void sendToParent(const Message& message);
/// For a child that is about to run another program: the parent goes on waiting until that has ended.
void holdParentUntilExit();
/// Ends the import because of the machine, as when the disk is full.
[[noreturn]] void exitWithFailure(std::string_view sentence);
[[noreturn]] void exitWithFailure(const std::system_error& error);
/// Tells the parent that long work is going on. Cheap enough to call for every packet.
void keepAlive();

} // namespace weft
