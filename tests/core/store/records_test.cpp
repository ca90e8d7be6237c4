#include "core/state/checkpoint.hpp"
#include "core/store/cache.hpp"
#include "core/store/serialize.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/error_of.hpp"
#include "tests/support/fixtures.hpp"

#include <fcntl.h>

using namespace weft;
using namespace weft::test;

TEST_CASE("stored values come back, and counts and flags that cannot be are refused") {
    using Values = std::map<std::string, std::optional<std::vector<std::int16_t>>>;
    const Values values{{"", std::nullopt}, {"two", std::vector<std::int16_t>{-1, 2}}};
    Values read;
    fromBytes(toBytes(values), read);
    CHECK(read == values);

    // Before any room is made for them.
    std::vector<char> elements;
    CHECK_THROWS_AS(fromBytes(toBytes(std::uint64_t{1000}, 'x'), elements), IndexDamaged);
    CHECK(elements.capacity() == 0);
    bool flag = false;
    CHECK_THROWS_AS(fromBytes("\2", flag), IndexDamaged);
}

TEST_CASE("a checkpoint whose thread is not in its slot is refused") {
    const ScratchFolder scratch;
    RecordFile file(Cache(scratch.path()).create().file);
    State state;
    state.hosts.resize(1);
    state.threads.emplace_back();
    CheckpointTable table;
    for (const std::uint32_t slot : {0, 7}) {
        state.threads[0].slot = slot;
        table.append(file, {}, {}, {}, state);
    }
    file.flush();
    file.refresh();
    CHECK(CheckpointTable::read(file, table.entries()[0]).state.threads.size() == 1);
    CHECK_THROWS_AS(CheckpointTable::read(file, table.entries()[1]), IndexDamaged);
}

TEST_CASE("a full disk gets a sentence that says how to make room") {
    const ScratchFolder scratch;
    Cache::Draft draft = Cache(scratch.path()).create();
    const int number = draft.file.get();
    RecordFile file(std::move(draft.file));
    const FileDescriptor full(open("/dev/full", O_WRONLY | O_CLOEXEC));
    REQUIRE(dup2(full.get(), number) == number);
    CHECK(errorOf([&] { file.seal("manifest"); }) ==
          "The cache cannot be written: No space left on device; `weft cache --clear` makes room, and "
          "XDG_CACHE_HOME chooses another place.");
}
