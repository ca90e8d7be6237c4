#include "core/state/checkpoint.hpp"

#include "core/store/serialize.hpp"

#include <xxhash.h>

#include <algorithm>

namespace weft {

namespace {

constexpr std::size_t threadsPerPiece = 8;
constexpr std::uint32_t fileTableIdsPerPiece = 16;

template <class Value>
void appendRaw(std::string& out, const Value* values, std::size_t count) {
    static_assert(std::is_trivially_copyable_v<Value>);
    out.append(reinterpret_cast<const char*>(values), count * sizeof(Value));
}

template <class Value>
void readRaw(ByteReader& reader, Value* values, std::size_t count) {
    std::ranges::copy(reader.take(count * sizeof(Value)), reinterpret_cast<char*>(values));
}

std::string_view unpack(const RecordFile& file, RecordRef ref) {
    thread_local std::string buffer;
    ByteReader reader(file.read(ref));
    return readCompressed(reader, buffer);
}

RecordRef pack(RecordFile& file, std::string_view bytes) {
    std::string packed;
    appendCompressed(packed, bytes);
    return file.append(packed);
}

void readThread(ByteReader& reader, State& state) {
    Thread& thread = state.threads.emplace_back();
    readRaw(reader, &thread, 1);
    // What State::reindex() relies on.
    const auto isFlag = [](const bool& flag) { return std::bit_cast<std::uint8_t>(flag) <= 1; };
    if (thread.slot != state.threads.size() - 1 || raw(thread.host) >= state.hosts.size() || !isFlag(thread.alive) ||
        !isFlag(thread.contained) || !isFlag(thread.onlyLocalIds))
        throw IndexDamaged();
}

} // namespace

void CheckpointTable::append(RecordFile& file, Position position, Timestamp time,
                             const std::vector<StreamPlace>& places, const State& state) {
    decltype(lastPieces_) pieces;
    std::string piece;
    const auto endPiece = [&](std::vector<RecordRef>& refs) {
        const XXH128_hash_t hash = XXH3_128bits(piece.data(), piece.size());
        const auto earlier = lastPieces_.find({hash.high64, hash.low64});
        refs.push_back(earlier == lastPieces_.end() ? pack(file, piece) : earlier->second);
        pieces[{hash.high64, hash.low64}] = refs.back();
        piece.clear();
    };

    std::vector<RecordRef> threads;
    for (std::size_t slot = 0; slot < state.threads.size(); ++slot) {
        appendRaw(piece, &state.threads[slot], 1);
        if ((slot + 1) % threadsPerPiece == 0 || slot + 1 == state.threads.size())
            endPiece(threads);
    }

    // Cut by id, so that a table's birth or death disturbs one piece only.
    std::vector<RecordRef> fileTables;
    for (auto table = state.fileTables.begin(); table != state.fileTables.end();) {
        const std::uint32_t id = raw(table->first);
        appendVarint(piece, id);
        appendVarint(piece, table->second.users);
        table->second.table.write(piece, file);
        if (++table == state.fileTables.end() || raw(table->first) / fileTableIdsPerPiece != id / fileTableIdsPerPiece)
            endPiece(fileTables);
    }

    const std::string rest = toBytes(places, threads, fileTables, state.hosts, state.freeSlots, state.userCalls,
                                     state.threadsSeen, state.fileTablesMade);
    entries_.push_back({position, time, pack(file, rest)});
    lastPieces_ = std::move(pieces);
}

Checkpoint CheckpointTable::read(const RecordFile& file, const Entry& entry) {
    Checkpoint checkpoint{entry.position, entry.time};
    State& state = checkpoint.state;
    std::vector<RecordRef> threads;
    std::vector<RecordRef> fileTables;
    fromBytes(unpack(file, entry.ref), checkpoint.places, threads, fileTables, state.hosts, state.freeSlots,
              state.userCalls, state.threadsSeen, state.fileTablesMade);
    for (const RecordRef ref : threads)
        for (ByteReader reader(unpack(file, ref)); reader.remaining() > 0;)
            readThread(reader, state);
    FileTable::ReadNodes nodes;
    for (const RecordRef ref : fileTables) {
        for (ByteReader reader(unpack(file, ref)); reader.remaining() > 0;) {
            SharedFiles& files = state.fileTables[idAt<FileTableId>(reader.varint())];
            files.users = static_cast<std::uint32_t>(reader.varint());
            files.table = FileTable::read(reader, file, nodes);
        }
    }
    state.reindex();
    return checkpoint;
}

const CheckpointTable::Entry* CheckpointTable::closest(Timestamp time) const {
    const auto after = std::ranges::upper_bound(entries_, time, {}, &Entry::time);
    return after == entries_.begin() ? nullptr : &after[-1];
}

const CheckpointTable::Entry* CheckpointTable::closest(Position position) const {
    const auto after = std::ranges::upper_bound(entries_, position, {}, &Entry::position);
    return after == entries_.begin() ? nullptr : &after[-1];
}

} // namespace weft
