#include "core/index/tables/event_mode_table.hpp"

#include "core/base/errors.hpp"
#include "core/store/bytes.hpp"

namespace weft {

Mode EventModeTable::Chunk::at(std::uint64_t event) const {
    const std::size_t place = event % chunkSize;
    const unsigned mode =
        place / 2 < modes_.size() ? static_cast<std::uint8_t>(modes_[place / 2]) >> place % 2 * 4 & 15 : 15;
    if (mode > raw(Mode::SoftIrq))
        throw IndexDamaged();
    return idAt<Mode>(mode);
}

void EventModeTable::add(RecordFile& file, const Journal& journal) {
    for (const EventNote& event : journal.events) {
        if (raw(event.cpu) >= open_.size()) {
            if (event.cpu == CpuId::None)
                continue;
            open_.resize(raw(event.cpu) + 1);
        }
        OpenChunk& chunk = open_[raw(event.cpu)];
        if (chunk.count == chunk.modes.size()) [[unlikely]] {
            if (chunk.count == chunkSize)
                store(file, event.cpu);
            else
                chunk.modes.resize(std::max<std::size_t>(2 * chunk.count, 64));
        }
        chunk.modes[chunk.count++] = raw(event.mode);
    }
}

void EventModeTable::store(RecordFile& file, CpuId cpu) {
    OpenChunk& chunk = open_[raw(cpu)];
    std::string pairs((std::exchange(chunk.count, 0) + 1) / 2, '\0');
    for (std::size_t pair = 0; pair < pairs.size(); ++pair)
        pairs[pair] = static_cast<char>(chunk.modes[2 * pair] | chunk.modes[2 * pair + 1] << 4);
    std::string packed;
    appendCompressed(packed, pairs);
    chunks_[cpu].push_back(file.append(packed));
}

void EventModeTable::finish(RecordFile& file) {
    for (std::size_t cpu = 0; cpu < open_.size(); ++cpu)
        if (open_[cpu].count > 0)
            store(file, idAt<CpuId>(cpu));
    open_.clear();
}

void EventModeTable::read(const RecordFile& file, CpuId cpu, std::uint64_t event, Chunk& chunk) const {
    const auto chunks = chunks_.find(cpu);
    if (chunks == chunks_.end() || event / chunkSize >= chunks->second.size())
        throw IndexDamaged();
    ByteReader packed(file.read(chunks->second[event / chunkSize]));
    thread_local std::string buffer;
    chunk.modes_ = readCompressed(packed, buffer);
}

} // namespace weft
