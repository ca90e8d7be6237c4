#include "tests/app/program.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

using namespace weft::test;
using Lines = std::vector<std::string>;

namespace {

/// Installed in one place and moved to another, so that it cannot lean on either the build or its prefix.
struct Installation {
    Installation() {
        // Naming the component leaves the manifest of a real installation alone.
        REQUIRE(run({WEFT_CMAKE, "--install", WEFT_BUILD, "--component", "Unspecified", "--prefix",
                     scratch.path() / "first"})
                    .status == 0);
        std::filesystem::rename(scratch.path() / "first", prefix);
    }

    ScratchFolder scratch;
    std::filesystem::path prefix = scratch.path() / "moved here";
    std::string weft = prefix / "bin/weft";
    std::string demo = prefix / "share/weft/demo";
};

bool holds(const std::string& text, const char* part) {
    return text.find(part) != std::string::npos;
}

} // namespace

TEST_CASE_METHOD(Installation, "an installation reads its demo, names its functions and draws its window") {
    CHECK(run({weft, "info", demo, "--format", "json"}).json()["events"] == 48'210);
    CHECK(holds(run({weft, "stats", demo, "--table", "functions"}).output, "handle_request"));
    CHECK(run({weft, demo, "--view", "latencies", "--screenshot", scratch.path() / "window.png"}).status == 0);
    CHECK(holds(run({weft, "--version"}).output, "libbabeltrace2 2."));
}

TEST_CASE_METHOD(Installation, "a display that cannot be reached gets the sentence for a missing one") {
    const Outcome outcome = run({"QT_QPA_PLATFORM=xcb", weft, demo});
    CHECK(outcome.status == 1);
    CHECK(holds(outcome.errors, "weft info"));
}

TEST_CASE_METHOD(Installation, "the manual page and bash's completion follow the command line") {
    const std::string page = run({"gzip", "-dc", prefix / "share/man/man1/weft.1.gz"}).output;
    CHECK(holds(page, R"(\fBweft state\fR \fITRACE\fR... \fB\-\-at\fR \fIT\fR)"));
    CHECK(holds(page, ".SH EXAMPLES"));

    const auto complete = [this](Lines words) {
        constexpr auto script = R"(. "$0"; COMP_WORDS=(weft "$@") COMP_CWORD=$#
            _weft weft "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf '%s\n' "${COMPREPLY[@]}")";
        words.insert(words.begin(), {"bash", "-c", script, prefix / "share/bash-completion/completions/weft"});
        return run(words).lines();
    };
    CHECK(complete({"lat"}) == Lines{"latency"});
    CHECK(complete({"stats", "--g"}) == Lines{"--group-by"});
    CHECK(complete({"latency", "--kind", "s"}) == Lines{"syscall", "softirq"});
    CHECK(complete({"--view", "b"}) == Lines{"bookmarks"});
    CHECK(complete({"state", "--at", ""}).empty());
    CHECK(complete({"info", prefix / "share/weft/d"}) == Lines{demo});
}
