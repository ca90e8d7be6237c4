#include "core/base/errors.hpp"
#include "core/decoder/supervisor.hpp"
#include "core/decoder/trial.hpp"
#include "core/import/files.hpp"
#include "tests/core/import/imported_trace.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/error_of.hpp"
#include "tests/support/fixtures.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

using namespace weft;
using namespace weft::test;
namespace fs = std::filesystem;
using namespace std::chrono_literals;

namespace {

constexpr std::uint64_t eventsPerStream = 3 * maxBlockItems;

/// Two streams of numbered events. `mishap` runs when stream 0 has delivered its first block.
class CountingTrace final : public TraceReader {
public:
    explicit CountingTrace(std::function<void()> mishap) : mishap_(std::move(mishap)) {
        description_ = {.path = "counting", .types = {{"tick", {{"number"}}}}, .streams = {{"first"}, {"second"}}};
    }

    std::unique_ptr<StreamReader> openStream(std::uint32_t stream) override {
        return std::make_unique<Stream>(stream == 0 ? mishap_ : [] {});
    }

private:
    struct Stream final : StreamReader {
        explicit Stream(std::function<void()> action) : mishap(std::move(action)) {}

        bool read(StreamWriter& writer) override {
            if (next == maxBlockItems)
                mishap();
            for (std::size_t count = 0; count < maxBlockItems; ++count, ++next)
                *writer.addEvent(timestampFromNs(static_cast<std::int64_t>(next)), 0) = next;
            writer.commit();
            return next < eventsPerStream;
        }

        std::function<void()> mishap;
        std::uint64_t next = 0;
    };

    std::function<void()> mishap_;
};

ImportedTrace supervise(const std::function<void()>& mishap) {
    CountingTrace reader(mishap);
    ImportedTrace trace;
    trace.describe(reader.description());
    ChildProcess supervisor([&] { superviseWorkers(reader, 1, 1s); }, 60s);
    while (!supervisor.ended()) {
        ChildProcess::await(std::array{&supervisor});
        while (const std::optional<Message> message = supervisor.receive()) {
            if (message->kind == MessageKind::Block)
                trace.addBlock(message->stream, unpackBlock(message->body));
            else if (message->kind == MessageKind::Problem)
                trace.addProblem(std::string(message->body));
            else if (message->kind == MessageKind::Failure)
                throw OpenError(std::string(message->body));
        }
    }
    return trace;
}

void crash() {
    signal(SIGABRT, SIG_DFL);
    prctl(PR_SET_DUMPABLE, 0);
    std::abort();
}

struct SingleStream : StreamOutput {
    SingleStream() { trace.describe(CountingTrace({}).description()); }
    void addBlock(const EncodedBlock& block) override { trace.addBlock(0, block); }
    void addProblem(const std::string& sentence) override { trace.addProblem(sentence); }

    ImportedTrace trace;
};

} // namespace

TEST_CASE("a worker that keeps crashing or hanging costs the rest of one stream") {
    const bool hangs = GENERATE(false, true);
    const ImportedTrace trace = supervise([hangs] { hangs ? static_cast<void>(pause()) : crash(); });
    CHECK(trace.events(0).size() == maxBlockItems);
    CHECK(trace.items(0).back().marker == Marker::LossBegins);
    CHECK(trace.events(1).size() == eventsPerStream);
    CHECK(reports(trace, hangs ? "first is damaged, and its decoder stopped answering" : "its decoder crashed"));
}

TEST_CASE("a worker that crashes or is killed once costs nothing") {
    const bool crashes = GENERATE(false, true);
    const ScratchFolder scratch;
    const ImportedTrace trace = supervise([&] {
        if (fs::create_directory(scratch.path() / "once"))
            crashes ? crash() : static_cast<void>(raise(SIGKILL));
    });
    CHECK((trace.allBytes() == supervise([] {}).allBytes()));
    CHECK(trace.problems.empty());
}

TEST_CASE("a worker that keeps being killed or stopped ends the import, and no stream is blamed") {
    const int number = GENERATE(SIGKILL, SIGHUP, SIGSTOP);
    CHECK(errorOf([&] { supervise([&] { raise(number); }); }).find("from outside") != std::string::npos);
}

TEST_CASE("a trial that is killed ends the import, and no file is blamed") {
    ChildProcess decoder([] { Trial([] { return std::to_string(raise(SIGKILL)); }, 60s).result(); }, 60s);
    std::string failure;
    while (!decoder.ended()) {
        ChildProcess::await(std::array{&decoder});
        while (const std::optional<Message> message = decoder.receive())
            if (message->kind == MessageKind::Failure)
                failure = message->body;
    }
    CHECK(failure.find("was ended from outside") != std::string::npos);
}

TEST_CASE("a trial that crashes becomes an error") {
    CHECK(Trial([] { return "fine"; }, 60s).result() == "fine");
    CHECK_THROWS_AS(Trial(
                        [] {
                            crash();
                            return "";
                        },
                        60s)
                        .result(),
                    OpenError);
}

TEST_CASE("retracting takes back exactly what was not committed") {
    const std::size_t retracted = GENERATE(0, 5, 10'000);
    SingleStream output;
    BlockBuilder builder(output.trace.description.types);
    StreamWriter writer(builder, output, 0);
    *writer.addEvent(timestampFromNs(10), 0) = 1;
    writer.addMarker(timestampFromNs(99), Marker::LossBegins, 7);
    writer.commit();
    for (std::size_t count = 0; count < retracted; ++count)
        *writer.addEvent(timestampFromNs(5000), 0) = 666;
    writer.retract();
    *writer.addEvent(timestampFromNs(20), 0) = 2;
    writer.finish();

    const ImportedItems items = output.trace.items(0);
    REQUIRE(items.size() == 3);
    CHECK(items[1].lostEvents == 7);
    CHECK(items[2].fields.at("number") == "2");
    // The marker's later time has not moved the event.
    CHECK(toNs(items[2].time) == 20);
}

TEST_CASE("a stop ends the import at once, and leaves no process and no file") {
    const ScratchFolder cache;
    const std::vector paths{recordedTrace("perf-ctf")};
    std::stop_source stop;
    ImportedTrace trace;
    int blocks = 0;
    trace.onBlock = [&] {
        ++blocks;
        stop.request_stop();
    };
    decodeTraces(std::array{ImportTask{findTraces(paths), &trace}}, 2, stop.get_token(), cache.path());
    CHECK(blocks == 1);
    CHECK(waitpid(-1, nullptr, WNOHANG) == -1);
    CHECK(fs::is_empty(cache.path()));
}

TEST_CASE("a file that shrinks while it is read gives a beginning of its events") {
    const ScratchFolder scratch;
    const std::vector paths{scratch.copyOf("perf-ctf")};
    const ImportedTrace whole = importTrace(paths[0]);
    ImportedTrace trace;
    trace.onBlock = [&] { fs::resize_file(paths[0] / "perf_stream_3", 1'000'000); };
    decodeTraces(std::array{ImportTask{findTraces(paths), &trace}}, 1, {});
    CHECK(isSubsequence(trace.events(3), whole.events(3)));
    CHECK((trace.eventCount() == whole.eventCount()) != reports(trace, "perf_stream_3"));
    CHECK(trace.events(0) == whole.events(0));
}

TEST_CASE("a trace that shrinks while it is opened says so") {
    const ScratchFolder scratch;
    const std::vector first{recordedTrace("thin")};
    const std::vector second{scratch.copyOf("known")};
    ImportedTrace smaller;
    ImportedTrace shrinking;
    // With one decoder, the smaller trace is read before the other is opened.
    smaller.onBlock = [&] { fs::resize_file(second[0] / "kernel/metadata", 3000); };
    decodeTraces(std::array{ImportTask{findTraces(first), &smaller}, ImportTask{findTraces(second), &shrinking}}, 1,
                 {});
    CHECK(reports(shrinking, "known/kernel has shrunk while it was being opened"));
}
