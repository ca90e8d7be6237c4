#pragma once

#include "core/store/block_builder.hpp"

namespace weft {

class StreamOutput {
public:
    virtual ~StreamOutput() = default;
    virtual void addBlock(const EncodedBlock& block) = 0;
    virtual void addProblem(const std::string& sentence) = 0;
};

/// Turns one stream's events into blocks. Damage often shows only after it has been read as events, so nothing leaves
/// before it is committed. Writers can share a builder, and take turns whenever it is empty.
class StreamWriter {
public:
    StreamWriter(BlockBuilder& builder, StreamOutput& output, std::optional<std::uint32_t> cpu)
        : builder_(builder), output_(output), cpu_(cpu) {}

    void takeTurn() { builder_.start(deliveredUntil_); }
    bool canPause() const { return builder_.empty() && held_.empty(); }
    Timestamp deliveredUntil() const { return deliveredUntil_; }

    /// For the events from here on. Call it right after commit() or retract().
    void setCpu(std::optional<std::uint32_t> cpu);

    /// As BlockBuilder::addEvent().
    std::uint64_t* addEvent(Timestamp time, std::uint32_t typeIndex) {
        if (!markers_.empty())
            writeMarkers(time);
        if (builder_.full())
            holdBlock();
        return builder_.addEvent(time, typeIndex);
    }
    std::uint64_t text(std::string_view text) { return builder_.text(text); }

    /// A marker gives way to the times of the events around it, since those are exact and its own may be wrong.
    void addMarker(Timestamp time, Marker marker, std::uint64_t lostEvents = 0);
    /// Marks that events may be missing later than `after`, and up to `until`.
    void addLoss(Timestamp after, Timestamp until, std::uint64_t lostEvents);

    /// What has been added is sound.
    void commit();
    /// Takes back what has been added since the last commit.
    void retract();
    /// Commits and delivers the rest.
    void finish();

    void addProblem(const std::string& sentence) { output_.addProblem(sentence); }

private:
    struct WaitingMarker {
        Timestamp time;
        Marker marker;
        std::uint64_t lostEvents;
    };

    void writeMarkers(Timestamp notAfter);
    void holdBlock();
    void keepCommittedPart();
    void deliver(const EncodedBlock& block);
    void deliverAll();

    BlockBuilder& builder_;
    StreamOutput& output_;
    std::optional<std::uint32_t> cpu_;
    Timestamp deliveredUntil_ = Timestamp::min();
    std::vector<WaitingMarker> markers_;
    std::vector<EncodedBlock> held_;

    std::vector<WaitingMarker> committedMarkers_;
    BlockBuilder::Extent committed_;
    /// The committed beginning of the first held block.
    std::optional<EncodedBlock> committedPart_;
};

} // namespace weft
