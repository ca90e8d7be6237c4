#include "core/decoder/worker.hpp"

#include "core/import/child_process.hpp"

#include <sys/resource.h>

#include <deque>
#include <queue>

namespace weft {

namespace {

class OwnedStream final : StreamOutput {
public:
    OwnedStream(TraceReader& trace, std::uint32_t index, BlockBuilder& builder)
        : trace_(trace), index_(index), writer_(builder, *this, trace.description().streams[index].cpu) {}

    Timestamp deliveredUntil() const { return writer_.deliveredUntil(); }

    /// Returns false when the stream has ended.
    bool takeTurn() {
        sendToParent({MessageKind::Turn, index_});
        if (!reader_)
            reader_ = trace_.openStream(index_);
        writer_.takeTurn();
        while (reader_->read(writer_)) {
            keepAlive();
            if (writer_.canPause())
                return true;
        }
        writer_.finish();
        reader_.reset();
        sendToParent({MessageKind::StreamEnd, index_});
        return false;
    }

private:
    void addBlock(const EncodedBlock& block) override { sendToParent({MessageKind::Block, index_, packBlock(block)}); }
    void addProblem(const std::string& sentence) override { sendToParent({MessageKind::Problem, index_, sentence}); }

    TraceReader& trace_;
    std::uint32_t index_;
    StreamWriter writer_;
    std::unique_ptr<StreamReader> reader_;
};

/// A seek opens a block of every stream, so many busy streams get smaller blocks.
std::size_t blockItemsFor(const TraceDescription& trace) {
    constexpr std::uint64_t busyBytes = 256 << 10;
    constexpr std::size_t itemsPerSeek = 16 * maxBlockItems;
    const auto busy =
        std::ranges::count_if(trace.streams, [](const auto& stream) { return stream.bytes >= busyBytes; });
    return std::clamp(itemsPerSeek / std::max<std::size_t>(busy, 1), maxBlockItems / 4, maxBlockItems);
}

} // namespace

void decodeStreams(TraceReader& reader, std::span<const std::uint32_t> streams) {
    // The one thread that takes in the blocks must keep up, or it would end the work alone while the other cores idle.
    constexpr int niceness = 5;
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + niceness);
    BlockBuilder builder(reader.description().types, blockItemsFor(reader.description()));
    std::deque<OwnedStream> owned;
    using Turn = std::pair<Timestamp, std::size_t>;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
    for (const std::uint32_t stream : streams) {
        turns.emplace(Timestamp::min(), owned.size());
        owned.emplace_back(reader, stream, builder);
    }
    while (!turns.empty()) {
        const std::size_t next = turns.top().second;
        turns.pop();
        if (owned[next].takeTurn())
            turns.emplace(owned[next].deliveredUntil(), next);
    }
}

} // namespace weft
