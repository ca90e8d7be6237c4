#include "views/time_graph/bar_image.hpp"

#include "views/time_graph/time_scale.hpp"

#include <QPainter>

#include <cmath>
#include <utility>

namespace weft {

namespace {

struct Ink {
    RowState state = RowState::Absent;
    const std::uint8_t* shares = nullptr;
    QRgb colour = 0;
    int height = 0;
    bool hatched = false;
    /// Its colour or height follows `RowPicture::values`.
    bool byIdentity = false;
    bool byLevel = false;
};

std::vector<Ink> inksOf(const RowPicture& picture, int height, const Theme& theme) {
    std::vector<Ink> inks;
    const bool hasValues = !picture.values.empty();
    for (const RowPicture::Layer& layer : picture.layers) {
        const StateLook look = theme.look(layer.state);
        inks.push_back({layer.state, layer.shares.data(), look.colour.rgb(),
                        std::max(1, static_cast<int>(std::lround(look.height * height))), look.hatched,
                        hasValues && (layer.state == RowState::Busy || layer.state == RowState::Call),
                        hasValues && layer.state == RowState::Level});
    }
    // Rest forms the baseline, work stands on it, and handlers and waiting come on top.
    std::stable_partition(inks.begin(), inks.end(), [](const Ink& ink) { return ink.byIdentity; });
    std::stable_partition(inks.begin(), inks.end(), [](const Ink& ink) {
        return ink.state == RowState::Sleeping || ink.state == RowState::Idle;
    });
    return inks;
}

/// Two calls in a row, or two threads of one process, would otherwise look like one. The line is a darker shade, since
/// an empty column would tell of a pause. Slices with something between them need none: that shows by itself.
void separateSlices(QImage& image, const RowPicture& picture, TimeRange range) {
    const TimeScale scale{range, 0, image.width()};
    for (std::size_t i = 1; i < picture.slices.size(); ++i) {
        const Slice& before = picture.slices[i - 1];
        const Slice& slice = picture.slices[i];
        const int x = scale.x(slice.range.begin);
        if (before.state != slice.state || before.range.end != slice.range.begin || x <= 0 || x >= image.width())
            continue;
        for (int y = 0; y < image.height(); ++y)
            if (QRgb& pixel = reinterpret_cast<QRgb*>(image.scanLine(y))[x]; qAlpha(pixel) != 0)
                pixel = QColor(pixel).darker(140).rgb();
    }
}

} // namespace

QImage drawBars(const RowPicture& picture, TimeRange range, QSize size, const Theme& theme) {
    if (picture.layers.empty())
        return {};
    QImage image(size, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    auto* const pixels = reinterpret_cast<QRgb*>(image.bits());
    const std::ptrdiff_t stride = image.bytesPerLine() / static_cast<std::ptrdiff_t>(sizeof(QRgb));
    const int height = size.height();
    const int width = size.width();
    const int hair = std::max(1, height / 14);
    const std::vector<Ink> inks = inksOf(picture, height, theme);
    const std::uint32_t highestLevel =
        picture.values.empty() ? 0 : *std::max_element(picture.values.begin(), picture.values.end());

    std::vector<int> heights(inks.size());
    std::uint32_t identity = 0;
    QRgb identityColour = theme.identityColour(identity).rgb();
    for (int x = 0; x < width; ++x) {
        int total = 0;
        int present = 0;
        for (const Ink& ink : inks)
            present += ink.shares[x] != 0 ? 1 : 0;
        if (present == 0)
            continue;
        const int least = present <= 2 ? 4 * hair : present <= 4 ? 2 * hair : hair;
        for (std::size_t i = 0; i < inks.size(); ++i) {
            const Ink& ink = inks[i];
            int full = ink.height;
            if (ink.byLevel)
                full = std::max(hair, static_cast<int>(full * (picture.values[x] + 1.0) / (highestLevel + 1.0)));
            // Beside a state that fills the pixel, a mere hair keeps a rare one in sight without overstating it.
            const int floor = std::min(full, total > height / 2 ? hair : least);
            heights[i] = ink.shares[x] == 0 ? 0 : std::max(floor, (full * ink.shares[x] + 127) / 255);
            total += heights[i];
        }
        for (; total > height; --total)
            --*std::max_element(heights.begin(), heights.end());

        int y = height;
        for (std::size_t i = 0; i < inks.size(); ++i) {
            if (heights[i] == 0)
                continue;
            const Ink ink = inks[i];
            if (ink.byIdentity && picture.values[x] != identity) {
                identity = picture.values[x];
                identityColour = theme.identityColour(identity).rgb();
            }
            const QRgb colour = ink.byIdentity ? identityColour : ink.colour;
            const int bottom = std::exchange(y, y - heights[i]);
            QRgb* pixel = pixels + y * stride + x;
            for (int line = y; line < bottom; ++line, pixel += stride) {
                if (!ink.hatched || (x + line) / hair % 4 == 0)
                    *pixel = colour;
            }
        }
    }
    separateSlices(image, picture, range);
    return image;
}

void paintAsShapes(QPainter& painter, const QImage& bars, const QRectF& target) {
    const double scaleX = target.width() / bars.width();
    const double scaleY = target.height() / bars.height();
    const auto sameColumn = [&bars](int a, int b) {
        for (int y = 0; y < bars.height(); ++y) {
            if (bars.pixel(a, y) != bars.pixel(b, y))
                return false;
        }
        return true;
    };
    for (int left = 0, right = 0; left < bars.width(); left = right) {
        while (right < bars.width() && sameColumn(left, right))
            ++right;
        for (int top = 0, bottom = 0; top < bars.height(); top = bottom) {
            const QRgb colour = bars.pixel(left, top);
            while (bottom < bars.height() && bars.pixel(left, bottom) == colour)
                ++bottom;
            if (qAlpha(colour) != 0)
                painter.fillRect(QRectF(target.left() + left * scaleX, target.top() + top * scaleY,
                                        (right - left) * scaleX, (bottom - top) * scaleY),
                                 QColor(colour));
        }
    }
}

} // namespace weft
