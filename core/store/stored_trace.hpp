#pragma once

#include "core/store/block_format.hpp"
#include "core/store/record_file.hpp"

namespace weft {

struct StoredBlock {
    using StoredAsBytes = void;

    BlockSummary summary;
    RecordRef ref = RecordRef::None;
};

struct StoredStream {
    std::vector<StoredBlock> blocks;
    /// No more blocks will come.
    bool ended = false;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(blocks, ended);
    }
};

/// One trace's decoded events, or those that have been decoded so far. It is the manifest of its file.
struct StoredTrace {
    std::shared_ptr<RecordFile> file;
    TraceDescription description;
    std::vector<StoredStream> streams;
    std::vector<std::string> problems;
    std::uint64_t events = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(description, streams, problems, events);
    }
};

} // namespace weft
