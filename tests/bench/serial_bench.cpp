// Times the stage that runs on one thread however many cores decode, on events that are decoded already.
//
//   weft-serial-bench TRACE

#include "core/index/indexer.hpp"
#include "core/index/replay.hpp"
#include "tests/bench/samples.hpp"

using namespace weft;
using namespace weft::bench;

namespace {

void finish(Indexer& indexer) {
    while (indexer.phase() == Phase::Reading)
        indexer.step();
}

template <class Work>
void reportRate(std::string_view title, std::uint64_t events, Work work) {
    const Clock::time_point start = Clock::now();
    work();
    const std::chrono::duration<double, std::micro> time = Clock::now() - start;
    fmt::print("{:<52} {:9.1f} million events/s\n", title, static_cast<double>(events) / time.count());
}

} // namespace

int main(int argc, char** argv) try {
    OpenOptions options{.paths = {argv + 1, argv + argc}};
    Indexer decoded(options, [] {});
    finish(decoded);
    const Index& index = *decoded.index();
    reportRate("Merge and state", index.events, [&] {
        for (Replay replay(index); replay.next();)
            replay.apply();
    });

    // Tables are cached by their interval, and decoded events are not.
    options.checkpointInterval += 1 + Clock::now().time_since_epoch().count() % 1000;
    Indexer again(options, [] {});
    reportRate("Merge, state, checkpoints and tables", index.events, [&] { finish(again); });
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
