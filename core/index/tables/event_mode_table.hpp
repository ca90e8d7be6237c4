#pragma once

#include "core/state/journal.hpp"
#include "core/store/record_file.hpp"

#include <map>

namespace weft {

/// The mode of every event that has a CPU, by the event's number among those of its CPU. It spares a filter on the mode
/// the replay.
class EventModeTable {
public:
    static constexpr std::size_t chunkSize = 1 << 14;

    /// The modes of `chunkSize` consecutive events, or of the last ones.
    class Chunk {
    public:
        Mode at(std::uint64_t event) const;

    private:
        friend EventModeTable;

        /// Two to a byte.
        std::string modes_;
    };

    void add(RecordFile& file, const Journal& journal);
    void finish(RecordFile& file);

    /// The one that holds the event.
    void read(const RecordFile& file, CpuId cpu, std::uint64_t event, Chunk& chunk) const;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(chunks_);
    }

private:
    struct OpenChunk {
        std::vector<std::uint8_t> modes;
        std::size_t count = 0;
    };

    void store(RecordFile& file, CpuId cpu);

    std::map<CpuId, std::vector<RecordRef>> chunks_;
    /// By CpuId, during the first pass.
    std::vector<OpenChunk> open_;
};

} // namespace weft
