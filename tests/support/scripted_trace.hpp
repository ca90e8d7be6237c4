#pragma once

#include "tests/support/fixtures.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace weft::test {

/// Writes a small CTF trace event by event, for what the recordings do not show. Times are nanoseconds from 0.
class ScriptedTrace {
public:
    using Value = std::variant<std::int64_t, std::string, std::vector<std::int64_t>>;
    /// A name that starts with `$` is a context field, and one that starts with `#` an enumeration.
    using Fields = std::vector<std::pair<std::string, Value>>;
    using Environment = std::map<std::string, std::string>;

    /// As LTTng 2.13 on Linux 6.1, except for what `environment` says.
    explicit ScriptedTrace(Environment environment = {});

    /// Sets the time and CPU of the events that follow.
    ScriptedTrace& at(std::int64_t time, int cpu = 0);
    /// An event's type takes its fields from the first event of that name.
    ScriptedTrace& event(const std::string& name, const Fields& fields = {});
    /// Enables an event that does not occur.
    ScriptedTrace& declare(const std::string& name, const Fields& fields = {});
    /// The CPU loses events from its last one until `time`.
    ScriptedTrace& loseUntil(std::int64_t time, std::uint64_t count);
    /// The CPU's stream covers nothing before the current time.
    ScriptedTrace& beginStream();
    /// The CPU's stream covers nothing after the current time.
    ScriptedTrace& endStream();
    /// Gives the clock the identity of a boot, a digit.
    ScriptedTrace& boot(int number);

    // LTTng's events. A thread is named "t" and its TID.
    ScriptedTrace& switchTo(int from, int to, std::int64_t state = 1);
    ScriptedTrace& wake(const std::string& name, int tid, int targetCpu = 0);
    ScriptedTrace& fork(int parent, int child, int childPid = 0);
    ScriptedTrace& exit(int tid);
    ScriptedTrace& free(int tid);
    ScriptedTrace& enter(const std::string& call, const Fields& arguments = {});
    ScriptedTrace& leave(const std::string& call, std::int64_t result, Fields outputs = {});
    ScriptedTrace& call(const std::string& name, const Fields& arguments, std::int64_t result,
                        const Fields& outputs = {});
    /// Declares enough calls to stand for `--syscall --all`.
    ScriptedTrace& enableAllCalls();

    /// Writes the files, and returns their folder.
    std::filesystem::path write();

private:
    struct Stream {
        std::string packets;
        std::string events;
        std::int64_t packetBegin = 0;
        /// After all events, unless it is cut short.
        std::int64_t end = 1'000'000'000'000;
        std::uint64_t lost = 0;
    };

    std::uint32_t typeOf(const std::string& name, const Fields& fields);
    static void endPacket(Stream& stream, int cpu, std::int64_t time);

    ScratchFolder folder_;
    Environment environment_;
    int boot_ = 0;
    std::map<std::string, std::uint32_t> types_;
    std::string declarations_;
    std::map<int, Stream> streams_;
    std::int64_t time_ = 0;
    int cpu_ = 0;
};

} // namespace weft::test
