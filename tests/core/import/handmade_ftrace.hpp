#pragma once

#include "tests/core/import/imported_trace.hpp"

namespace weft::test {

/// The bytes of an integer.
template <class Integer>
std::string bytesOf(Integer value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

struct FtracePage {
    std::uint64_t time = 0;
    /// The fields of each event, which is 10 ticks later than the one before.
    std::vector<std::string> events{""};
    /// 0 for a loss without a count.
    std::optional<std::uint64_t> missed;
    /// The first event is preceded by a record that only carries time.
    bool followsPause = false;
};

/// A trace.dat of version 6 with one event type.
struct HandmadeFtrace {
    std::string system = "sched";
    std::string name = "tick";
    /// Lines of its format, from offset 8 on.
    std::string fields;
    std::string printFormat = R"("")";
    std::string threadNames;
    std::string strings;
    std::string statistics;
    std::string clock = "local";
    std::vector<std::vector<FtracePage>> cpus{{{1000}}};
    /// Those of an instance named `second`, if there are any.
    std::vector<std::vector<FtracePage>> instanceCpus;

    std::string bytes() const;
    ImportedTrace import(std::size_t bytesCutOff = 0) const;
};

} // namespace weft::test
