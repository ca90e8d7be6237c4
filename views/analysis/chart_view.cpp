#include "views/analysis/chart_view.hpp"

#include "views/common/text.hpp"
#include "views/common/theme.hpp"

#include <QApplication>
#include <QGraphicsLayout>
#include <QRubberBand>
#include <QToolTip>

namespace weft {

ChartView::ChartView() : band_(new QRubberBand(QRubberBand::Rectangle, viewport())) {
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setMinimumSize(120, 60);
    viewport()->setMouseTracking(true);
}

void ChartView::setContent(ChartContent content) {
    content_ = std::move(content);
    rebuild();
}

void ChartView::rebuild() {
    const Theme theme(palette());
    auto* next = new QChart;
    next->setBackgroundVisible(false);
    next->setMargins({2, 6, 10, 0});
    next->layout()->setContentsMargins(0, 0, 0, 0);
    next->legend()->hide();
    if (content_.build)
        content_.build(*next, theme, size());
    builtFor_ = size();
    setBackgroundBrush(theme.background);
    const std::unique_ptr<QChart> last(chart());
    setChart(next);
    viewport()->update();
}

void ChartView::drawForeground(QPainter* painter, const QRectF&) {
    if (content_.build)
        return;
    painter->setPen(Theme(palette()).dimText);
    painter->drawText(mapToScene(viewport()->rect()).boundingRect(), Qt::AlignCenter | Qt::TextWordWrap,
                      content_.message);
}

QPointF ChartView::shareAt(QPoint position) const {
    const QRectF plot = chart()->plotArea();
    const QPointF point = chart()->mapFromScene(mapToScene(position));
    return {(point.x() - plot.left()) / std::max(plot.width(), 1.0),
            (plot.bottom() - point.y()) / std::max(plot.height(), 1.0)};
}

int ChartView::itemAt(QPoint position) const {
    return content_.itemAt ? content_.itemAt(shareAt(position), chart()->plotArea().size()) : -1;
}

void ChartView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton)
        pressed_ = event->pos();
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
    if (!pressed_ || !content_.range ||
        std::abs(event->pos().x() - pressed_->x()) < QApplication::startDragDistance() / 2) {
        band_->hide();
        return;
    }
    const QRect plot = mapFromScene(chart()->mapToScene(chart()->plotArea())).boundingRect();
    band_->setGeometry(QRect::span({pressed_->x(), plot.top()}, {event->pos().x(), plot.bottom()}) & plot);
    band_->show();
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<QPoint> from = std::exchange(pressed_, {});
    const bool dragged = band_->isVisible();
    band_->hide();
    if (from && dragged && content_.range) {
        const auto timeAt = [&](QPoint position) {
            const double share = std::clamp(shareAt(position).x(), 0.0, 1.0);
            return content_.range->begin + std::chrono::duration_cast<Duration>(content_.range->length() * share);
        };
        if (const Timestamp one = timeAt(*from), other = timeAt(event->pos()); one != other)
            Q_EMIT rangeDragged({std::min(one, other), std::max(one, other)});
    } else if (const int item = from ? itemAt(*from) : -1; item >= 0) {
        Q_EMIT itemClicked(item);
    }
}

bool ChartView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QChartView::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const int item = itemAt(help->pos());
    QToolTip::showText(help->globalPos(), item < 0 ? QString() : plainTooltip(content_.describe(item)), this);
    return true;
}

void ChartView::changeEvent(QEvent* event) {
    QChartView::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && builtFor_.isValid())
        rebuild();
}

void ChartView::resizeEvent(QResizeEvent* event) {
    QChartView::resizeEvent(event);
    // How many labels and bars fit changes only now and then.
    const QSize change = size() - builtFor_;
    if (builtFor_.isValid() && std::abs(change.width()) + std::abs(change.height()) > fontMetrics().height())
        rebuild();
}

} // namespace weft
