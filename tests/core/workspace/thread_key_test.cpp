#include "core/workspace/thread_key.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/opened_trace.hpp"

using namespace weft;
using namespace weft::test;

namespace {

constexpr Timestamp second(std::int64_t count) {
    return Timestamp(std::chrono::seconds(count));
}

RowCatalog catalogOf(std::vector<ThreadRow> threads, std::vector<std::string> hosts = {"web"}) {
    for (std::size_t number = 0; number < threads.size(); ++number)
        threads[number].id = idAt<ThreadId>(number);
    return {.hosts = std::move(hosts), .threads = std::move(threads)};
}

ThreadId find(const RowCatalog& catalog, const ThreadKey& key, Likeness likeness = Likeness::Closest) {
    return findThreads(catalog, {key}, likeness).front();
}

} // namespace

TEST_CASE("A thread's key finds it again, also where TIDs are reused", "[workspace]") {
    OpenedTrace trace({.paths = {recordedTrace("tid-reuse")}});
    const RowCatalog catalog = trace.catalog();
    std::vector<ThreadKey> keys{{"elsewhere", 1}};
    std::vector<ThreadId> threads{ThreadId::None};
    for (const ThreadRow& row : catalog.threads) {
        keys.push_back(keyOf(catalog, row.id, trace.status().read->begin));
        threads.push_back(row.id);
    }
    CHECK(findThreads(catalog, keys, Likeness::Exact) == threads);
    CHECK(findThreads(catalog, keys, Likeness::Closest) == threads);
}

TEST_CASE("A key holds whether or not the thread's birth is in the trace", "[workspace]") {
    const RowCatalog session = catalogOf({{.tid = 7, .name = "cc", .death = second(1)},
                                          {.tid = 7, .name = "cc", .birth = second(2), .death = second(3)},
                                          {.tid = 7, .name = "cc", .birth = second(4), .death = second(6)},
                                          {.tid = 7, .name = "cc", .birth = second(7)}});
    const RowCatalog chunk =
        catalogOf({{.tid = 7, .name = "cc", .death = second(6)}, {.tid = 7, .name = "cc", .birth = second(7)}});
    CHECK(find(session, keyOf(chunk, ThreadId{0}, second(5))) == ThreadId{2});
    CHECK(find(chunk, keyOf(session, ThreadId{2}, second(0))) == ThreadId{0});
    CHECK(find(chunk, keyOf(session, ThreadId{3}, second(0))) == ThreadId{1});
    CHECK(find(chunk, keyOf(session, ThreadId{2}, second(0)), Likeness::Exact) == ThreadId::None);
    CHECK(find(chunk, {"web", 7, second(4), "ld"}) == ThreadId::None);
    CHECK(find(chunk, {"web", 7, second(9), "cc"}) == ThreadId::None);
}

TEST_CASE("A key holds when more is known of its thread or host", "[workspace]") {
    const RowCatalog catalog =
        catalogOf({{.tid = 7, .name = "sh"}, {.tid = 8, .name = "ld", .earlierNames = {"cc"}, .birth = second(2)}});
    CHECK(find(catalog, {"web", 7, {}, ""}) == ThreadId{0});
    CHECK(find(catalog, {"web#2", 7, {}, "sh"}) == ThreadId{0});
    CHECK(find(catalog, {"", 7, {}, "sh"}) == ThreadId{0});
    CHECK(find(catalog, {"db", 7, {}, "sh"}) == ThreadId::None);
    CHECK(find(catalogOf(catalog.threads, {"web", "web#2"}), {"web#2", 7, {}, "sh"}) == ThreadId::None);
    // Before an exec gave it its leader's TID, and with another event taken for its birth.
    CHECK(find(catalog, {"web", 9, second(2), "cc"}) == ThreadId{1});
    CHECK(find(catalog, {"web", 8, second(2) + Duration(900), "cc"}) == ThreadId{1});
}
