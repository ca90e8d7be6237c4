#include "core/state/bindings/call_rules.hpp"

#include <absl/container/flat_hash_map.h>

#include <limits>

namespace weft {

namespace {

using enum FileEffect;
using Style = CallRule::Style;

absl::flat_hash_map<std::string_view, CallRule> makeRules() {
    absl::flat_hash_map<std::string_view, CallRule> rules;
    const auto add = [&](std::initializer_list<std::string_view> calls, const CallRule& rule) {
        for (const std::string_view call : calls)
            rules[call] = rule;
    };
    const auto anonymous = [&](std::string_view call, std::string_view opens, int flags,
                               Style style = Style::OpenFlags) {
        rules[call] = {Open, {}, {flags < 0 ? "" : "flags", flags}, style, opens};
    };
    const CallRule::Argument fd{"fd", 0};

    add({"read", "pread64", "readv", "preadv", "preadv2", "recv", "recvfrom", "recvmsg"}, {Read, fd});
    add({"write", "pwrite64", "writev", "pwritev", "pwritev2", "send", "sendto", "sendmsg"}, {Write, fd});
    add({"sendfile", "sendfile64"}, {.effect = Copy, .descriptor = {"in_fd", 1}, .other = {"out_fd", 0}});
    add({"splice", "copy_file_range"}, {.effect = Copy, .descriptor = {"fd_in", 0}, .other = {"fd_out", 2}});
    add({"fsync", "fdatasync", "syncfs", "flock", "ftruncate", "fallocate", "getdents", "getdents64", "recvmmsg",
         "sendmmsg", "sync_file_range"},
        {Use, fd});
    add({"epoll_wait", "epoll_pwait", "epoll_pwait2"}, {Use, {"epfd", 0}});
    add({"ioctl"}, {.effect = Use, .descriptor = fd, .style = Style::Ioctl, .command = {"cmd", 1}});
    add({"fcntl", "fcntl64"},
        {.effect = Use, .descriptor = fd, .flags = {"arg", 2}, .style = Style::Fcntl, .command = {"cmd", 1}});

    add({"open"}, {Open, {}, {"flags", 1}});
    add({"creat"}, {Open});
    add({"openat"}, {Open, {"dfd", 0}, {"flags", 2}});
    add({"openat2"}, {Open, {"dfd", 0}});
    add({"open_by_handle_at"}, {Open, {}, {"flags", 2}});
    add({"close"}, {Close, fd});
    add({"close_range"}, {CloseRange, fd, {"flags", 2}, Style::CloseRange, {}, {"max_fd", 1}});
    add({"dup"}, {Duplicate, {"fildes", 0}});
    add({"dup2"}, {Duplicate, {"oldfd", 0}});
    add({"dup3"}, {Duplicate, {"oldfd", 0}, {"flags", 2}});
    add({"pipe"}, {.effect = OpenPair, .opens = "pipe"});
    add({"pipe2"}, {.effect = OpenPair, .flags = {"flags", 1}, .opens = "pipe"});

    add({"socket"}, {Open, {}, {"type", 1}, Style::OpenFlags, "socket"});
    add({"socketpair"}, {OpenPair, {}, {"type", 1}, Style::OpenFlags, "socket pair"});
    add({"connect"}, {Connect, fd});
    add({"accept"}, {.effect = Accept, .descriptor = fd, .opens = "socket"});
    add({"accept4"}, {.effect = Accept, .descriptor = fd, .flags = {"flags", 3}, .opens = "socket"});

    anonymous("epoll_create", "anon_inode:[eventpoll]", -1);
    anonymous("epoll_create1", "anon_inode:[eventpoll]", 0);
    anonymous("eventfd", "anon_inode:[eventfd]", -1);
    anonymous("eventfd2", "anon_inode:[eventfd]", 1);
    anonymous("signalfd", "anon_inode:[signalfd]", -1);
    anonymous("signalfd4", "anon_inode:[signalfd]", 3);
    anonymous("timerfd_create", "anon_inode:[timerfd]", 1);
    anonymous("inotify_init", "anon_inode:inotify", -1);
    anonymous("inotify_init1", "anon_inode:inotify", 0);
    anonymous("userfaultfd", "anon_inode:[userfaultfd]", 0);
    anonymous("fanotify_init", "anon_inode:[fanotify]", 0, Style::LowestBitIsCloseOnExec);
    anonymous("memfd_create", "memfd", 1, Style::LowestBitIsCloseOnExec);
    anonymous("pidfd_open", "anon_inode:[pidfd]", -1, Style::AlwaysCloseOnExec);
    anonymous("io_uring_setup", "anon_inode:[io_uring]", -1, Style::AlwaysCloseOnExec);

    add({"clone"}, {Spawn, {}, {"clone_flags flags", 0}, Style::Clone});
    add({"fork", "vfork"}, {.effect = Spawn, .style = Style::Fork});
    return rules;
}

/// A descriptor is an int, whatever lies in the upper half of its register.
std::int32_t asDescriptor(std::optional<std::int64_t> value) {
    return value ? static_cast<std::int32_t>(*value) : -1;
}

void setsCloseOnExec(CallArguments& call, bool value) {
    call.effect = SetCloseOnExec;
    call.closeOnExec = value;
}

} // namespace

const CallRule* findCallRule(std::string_view call) {
    static const auto rules = makeRules();
    const auto found = rules.find(call);
    return found == rules.end() ? nullptr : &found->second;
}

bool hasCloseOnExec(std::int64_t openFlags) {
    return (openFlags & 0x80000) != 0;
}

CallArguments interpretCloneFlags(std::int64_t flags) {
    constexpr std::int64_t cloneFiles = 0x400;
    constexpr std::int64_t cloneThread = 0x10000;
    return {.effect = Spawn, .sharesFiles = (flags & cloneFiles) != 0, .makesThread = (flags & cloneThread) != 0};
}

CallArguments interpretCall(const CallRule& rule, const CallValues& values) {
    constexpr std::int64_t duplicate = 0;
    constexpr std::int64_t setFlags = 2;
    constexpr std::int64_t duplicateCloseOnExec = 1030;
    constexpr std::int64_t clearCloseOnExec = 0x5450;
    constexpr std::int64_t setCloseOnExec = 0x5451;
    constexpr std::int64_t rangeCloseOnExec = 4;

    const std::int64_t flags = values.flags.value_or(0);
    const std::int64_t command = values.command.value_or(-1);
    CallArguments call{.effect = rule.effect, .descriptor = asDescriptor(values.descriptor)};
    call.other = values.other ? asDescriptor(values.other) : call.descriptor;
    switch (rule.style) {
    case Style::OpenFlags: call.closeOnExec = hasCloseOnExec(flags); break;
    case Style::AlwaysCloseOnExec: call.closeOnExec = true; break;
    case Style::LowestBitIsCloseOnExec: call.closeOnExec = (flags & 1) != 0; break;
    case Style::Fcntl:
        if (command == duplicate || command == duplicateCloseOnExec) {
            call.effect = Duplicate;
            call.closeOnExec = command == duplicateCloseOnExec;
        } else if (command == setFlags) {
            setsCloseOnExec(call, (flags & 1) != 0);
        }
        break;
    case Style::Ioctl:
        if (command == clearCloseOnExec || command == setCloseOnExec)
            setsCloseOnExec(call, command == setCloseOnExec);
        break;
    case Style::CloseRange:
        // The upper end is unsigned, and usually all ones.
        if (call.other < 0)
            call.other = std::numeric_limits<std::int32_t>::max();
        if (flags & rangeCloseOnExec)
            setsCloseOnExec(call, true);
        break;
    case Style::Clone: return values.flags ? interpretCloneFlags(flags) : call;
    case Style::Fork: return interpretCloneFlags(0);
    }
    return call;
}

} // namespace weft
