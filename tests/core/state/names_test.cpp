#include "core/state/name_table.hpp"
#include "core/store/cache.hpp"
#include "core/store/serialize.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"

using namespace weft;
using namespace weft::test;

namespace {

std::string pathOf(std::size_t number) {
    return "/srv/objects/" + std::to_string(number);
}

} // namespace

TEST_CASE("names keep their numbers in the file, and opening loads few of them") {
    constexpr std::size_t count = 330'000;
    const ScratchFolder scratch;
    RecordFile file(Cache(scratch.path()).create().file);
    const auto isRight = [](NameTable& names, std::size_t number) {
        return names.intern(pathOf(number)) == idAt<NameId>(number) &&
               names.text(idAt<NameId>(number)) == pathOf(number);
    };

    NameTable first(file);
    int wrong = 0;
    for (std::size_t number = 1; number <= count; ++number) {
        wrong += !isRight(first, number) + (number % 7 == 0 && !isRight(first, number / 7));
        if (number % 500 == 0)
            first.store();
    }
    const NameId irq = first.numbered(HostId{}, "irq 7");
    CHECK(first.text(irq) == "irq 7");
    first.define(irq, "keyboard");
    first.define(irq, "mouse");
    first.finish();

    const std::string loaded = toBytes(first);
    CHECK(loaded.size() < count * pathOf(count).size() / 8);
    NameTable cached(file);
    // As the bindings do, and here beyond those that stay in memory.
    for (std::size_t number = 1; number < 20'000; ++number)
        cached.intern(pathOf(number));
    fromBytes(loaded, cached);
    for (std::size_t number = 1; number <= count; number += 11)
        wrong += !isRight(cached, number);
    CHECK(wrong == 0);
    CHECK(cached.findNumbered(HostId{}, "irq 7") == irq);
    CHECK(cached.text(irq) == "keyboard");
    CHECK_FALSE(cached.findNumbered(HostId{}, "irq 8"));
}

TEST_CASE("things with one hash are told apart") {
    const ScratchFolder scratch;
    RecordFile file(Cache(scratch.path()).create().file);
    HashIndex index;
    const auto find = [&](std::uint32_t wanted) {
        return index.find(file, 42, [&](std::uint32_t number) { return number == wanted; });
    };
    index.add(42, 1);
    index.add(42, 2);
    CHECK(find(2) == 2U);
    index.finish(file);
    CHECK(find(1) == 1U);
    CHECK(find(2) == 2U);
    CHECK_FALSE(find(3));
}

TEST_CASE("a thread of very many names is described by those around the moment, first and cached") {
    constexpr int count = 20'000;
    ScriptedTrace script;
    script.at(1).switchTo(0, 5, 0);
    std::string name = "t5";
    const auto rename = [&](int time, const std::string& next) {
        script.at(time).event("task_rename", {{"pid", 5}, {"oldcomm", std::exchange(name, next)}, {"newcomm", next}});
    };
    for (int time = 2; time < count; ++time)
        rename(time, "job" + std::to_string(time));
    rename(count, "job2");
    rename(count + 1, "last");

    const ScratchFolder cache;
    const OpenOptions options{.paths = {script.write()}, .cacheFolder = cache.path()};
    for (const char* open : {"first", "cached"}) {
        CAPTURE(open);
        OpenedTrace trace(options);
        const ThreadState thread = trace.thread(5, 19'000);
        CHECK(thread.name == "job19000");
        CHECK(thread.nameCount == count + 1);
        REQUIRE(thread.names.size() == 20);
        CHECK(thread.names[9].second == "job19000");
        CHECK(trace.thread(5, 1).names.front().second == "t5");
        CHECK(trace.thread(5, count + 1).names.back().second == "last");

        const std::vector<std::string> earlier = trace.catalog().threads.at(raw(thread.id)).earlierNames;
        CHECK(earlier.size() == count - 1);
        CHECK(earlier.back() == "job2");
    }
}
