#pragma once

#include "core/queries/timeline.hpp"
#include "views/common/theme.hpp"

#include <QImage>

class QPainter;

namespace weft {

/// A row's bars, transparent where there is nothing. A pixel's states are stacked from the bottom, each as high as its
/// share of the time, but never so low that it cannot be seen.
QImage drawBars(const RowPicture& picture, TimeRange range, QSize size, const Theme& theme);

/// Draws such an image as rectangles, for formats that scale.
void paintAsShapes(QPainter& painter, const QImage& bars, const QRectF& target);

} // namespace weft
