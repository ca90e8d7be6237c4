#include "core/state/checkpoint.hpp"
#include "core/store/cache.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

#include <random>
#include <set>

using namespace weft;
using namespace weft::test;

namespace {

using Entry = FileTable::Entry;
using PlainTable = std::map<std::int32_t, Entry>;
constexpr std::int32_t highest = std::numeric_limits<std::int32_t>::max();

bool agree(const FileTable& table, const PlainTable& plain) {
    auto expected = plain.begin();
    bool same = true;
    table.visit([&](std::span<const Entry> entries) {
        for (const Entry& entry : entries)
            same = same && expected != plain.end() && entry == (expected++)->second &&
                   table.find(entry.descriptor) == &entry;
    });
    return same && expected == plain.end();
}

/// Shared entries count once.
std::size_t entriesInMemory(const State& state) {
    std::set<const Entry*> seen;
    std::size_t count = 0;
    for (const auto& [id, files] : state.fileTables)
        files.table.visit(
            [&](std::span<const Entry> entries) { count += seen.insert(entries.data()).second ? entries.size() : 0; });
    return count;
}

Checkpoint readLast(RecordFile& file, const CheckpointTable& checkpoints) {
    file.flush();
    file.refresh();
    return CheckpointTable::read(file, checkpoints.entries().back());
}

} // namespace

TEST_CASE("descriptor tables that share memory change like plain copies, also in checkpoints") {
    const ScratchFolder scratch;
    RecordFile file(Cache(scratch.path()).create().file);
    CheckpointTable checkpoints;
    State state;
    std::map<FileTableId, PlainTable> plains;
    std::mt19937 random(GENERATE(1, 2, 3));
    const auto below = [&](std::uint32_t limit) { return static_cast<std::int32_t>(random() % limit); };

    for (int step = 1; step <= 2000; ++step) {
        const auto id = idAt<FileTableId>(below(4));
        FileTable& table = state.fileTables[id].table;
        PlainTable& plain = plains[id];
        const std::int32_t first =
            below(step < 1000 ? 200 : 10) == 0 ? below(highest - 1000) : below(below(2) ? 100 : 2500);
        const std::int32_t last = below(8) == 0 ? highest : first + below(2) * below(200);
        const auto inRange = [&](const auto& entry) { return entry.first >= first && entry.first <= last; };
        const bool flag = below(2) == 0;
        switch (below(7)) {
        case 0: {
            const auto other = idAt<FileTableId>(below(4));
            table = state.fileTables[other].table;
            plain = plains[other];
            break;
        }
        case 1:
            table.close(first, last);
            std::erase_if(plain, inRange);
            break;
        case 2:
            table.setCloseOnExec(first, last, flag);
            for (auto& entry : plain)
                entry.second.closeOnExec = inRange(entry) ? flag : entry.second.closeOnExec;
            break;
        case 3:
            table.exec();
            std::erase_if(plain, [](const auto& entry) { return entry.second.closeOnExec != 0; });
            break;
        default:
            for (std::int32_t descriptor = first + below(100); descriptor >= first; --descriptor)
                table.set(plain[descriptor] = {descriptor, idAt<NameId>(step), below(4) == 0});
        }
        if (step % 10 != 0)
            continue;
        checkpoints.append(file, {}, {}, {}, state);
        const State stored = readLast(file, checkpoints).state;
        for (const auto& [each, expected] : plains) {
            REQUIRE(agree(state.fileTables.at(each).table, expected));
            REQUIRE(agree(stored.fileTables.at(each).table, expected));
        }
    }
}

TEST_CASE("forks cost what they change of their descriptors, in memory and in checkpoints") {
    constexpr std::int32_t descriptors = 20000;
    constexpr std::size_t forks = 200;
    const std::string childDoes = GENERATE("nothing more", "exec", "mark all");
    State state;
    FileTable& parent = state.fileTables[FileTableId{1}].table;
    for (std::int32_t descriptor = 0; descriptor < descriptors; ++descriptor)
        parent.set({descriptor, NameId{1}, descriptor % 2 == 0});
    for (std::size_t fork = 0; fork < forks; ++fork) {
        FileTable& child = state.fileTables[idAt<FileTableId>(2 + fork)].table = parent;
        child.set({1, idAt<NameId>(2 + fork)});
        if (childDoes == "exec")
            child.exec();
        else if (childDoes == "mark all")
            child.setCloseOnExec(3, highest, true);
    }
    const std::size_t few = 2 * std::size_t{descriptors} + 64 * forks;
    CHECK(entriesInMemory(state) <= few);

    const ScratchFolder scratch;
    RecordFile file(Cache(scratch.path()).create().file);
    CheckpointTable checkpoints;
    for (int count = 0; count < 10; ++count)
        checkpoints.append(file, {}, {}, {}, state);
    CHECK(raw(checkpoints.entries().back().ref) < 2 * few * sizeof(Entry));
    CHECK(entriesInMemory(readLast(file, checkpoints).state) == entriesInMemory(state));
}
