#pragma once

#include "core/state/row.hpp"
#include "views/common/theme.hpp"
#include "views/time_graph/time_scale.hpp"

#include <QObject>

#include <optional>

class QPainter;

namespace weft {

enum class Fold : std::uint8_t { None, Open, Closed };

struct GraphRow {
    RowKey key;
    std::uint32_t depth = 0;
    /// The rows that it hides when it is closed.
    std::uint32_t descendants = 0;
    Fold fold = Fold::None;
    /// A title for the rows under it. Its key names nothing in the trace.
    bool isHeading = false;
};

struct RowList {
    std::vector<GraphRow> rows;
    /// So many of the first rows stay in sight while the others scroll.
    std::size_t pinned = 0;
};

struct RowLabel {
    QString title;
    /// Dim, at the right edge.
    QString detail;
    /// Its process, for the colour beside the title.
    std::optional<std::uint32_t> identity;
};

/// Where a graph's rows lie on the screen.
struct GraphGeometry {
    TimeScale scale;
    int height = 0;
    int rowHeight = 1;
    std::size_t rowCount = 0;
    /// The rows that do not scroll.
    std::size_t fixedRows = 0;
    int scroll = 0;

    int fixedHeight() const { return static_cast<int>(fixedRows) * rowHeight; }
    int top(std::size_t row) const { return static_cast<int>(row) * rowHeight - (row < fixedRows ? 0 : scroll); }
    /// The middle of a row; for one that is scrolled out of sight, a point just beyond the edge that it left by.
    int middle(std::size_t row) const;
    std::optional<std::size_t> rowAt(int y) const;
    /// The rows in sight, the fixed ones last, and `margin` more on either side.
    std::vector<std::size_t> visibleRows(int margin = 0) const;
};

/// What makes a TimeGraph a control flow or a view of resources.
class RowProvider : public QObject {
    Q_OBJECT

public:
    virtual const RowList& list() const = 0;
    virtual RowLabel label(const GraphRow& row) const = 0;
    /// Rich text about a row's name.
    virtual QString describe(const GraphRow& row, const QPalette& palette) const = 0;
    /// The row that stands for the model's current row here.
    virtual std::optional<RowKey> currentKey() const = 0;
    virtual std::optional<std::size_t> indexOf(RowKey key) const = 0;
    /// The CPU whose gaps alone concern a row. None for rows that depend on every CPU.
    virtual CpuId cpuOf(RowKey) const { return CpuId::None; }
    /// Rich text that says why there are no rows. Empty while that is not known.
    virtual QString whyEmpty() const = 0;

    /// The graph shows other rows or times now.
    virtual void viewChanged(const GraphGeometry&) {}
    /// Draws above the bars.
    virtual void paintOverlay(QPainter&, const GraphGeometry&, const Theme&) const {}

Q_SIGNALS:
    void rowsChanged();
    void overlayChanged();
};

} // namespace weft
