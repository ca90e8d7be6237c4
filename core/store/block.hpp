#pragma once

#include "core/base/ids.hpp"
#include "core/store/column.hpp"
#include "core/store/stored_trace.hpp"

namespace weft {

/// An opened block. One object serves for block after block, so that its buffers are used again.
class Block {
public:
    struct Run {
        std::uint32_t code = 0;
        std::uint32_t items = 0;
        /// One per field.
        const Column* columns = nullptr;
    };

    struct Item {
        Timestamp time;
        std::uint32_t run = 0;
        std::uint32_t row = 0;
    };

    Block() = default;
    Block(Block&&) = default;
    Block& operator=(Block&&) = default;

    // Each step needs the one before. A search stops after the first that rules the block out.
    /// Gives runs(), without their columns.
    void openContents(const StoredTrace& trace, const StoredBlock& block);
    /// Gives the columns and texts.
    void openValues();
    /// Gives items().
    void openOrder();

    void open(const StoredTrace& trace, const StoredBlock& block) {
        openContents(trace, block);
        openValues();
        openOrder();
    }

    /// Differs from block to block within a trace, so that what was worked out for one can be kept.
    std::uint64_t serial() const { return raw(ref_); }
    const BlockSummary& summary() const { return summary_; }
    const std::vector<Run>& runs() const { return runs_; }
    const std::vector<Item>& items() const { return items_; }
    const std::vector<std::string_view>& texts() const { return texts_; }

    std::string_view text(std::uint64_t number) const {
        if (number >= texts_.size())
            throw IndexDamaged();
        return texts_[number];
    }

private:
    const StoredTrace* trace_ = nullptr;
    RecordRef ref_ = RecordRef::None;
    BlockSummary summary_;
    ByteReader unread_{{}};
    std::vector<Run> runs_;
    std::vector<Column> columns_;
    std::vector<std::string_view> texts_;
    std::vector<Item> items_;
    /// On the heap for good, so that columns and texts survive a move.
    std::string values_ = std::string(64, '\0');
};

} // namespace weft
