#include "tests/support/catch.hpp"
#include "views/common/text.hpp"
#include "views/time_graph/bar_image.hpp"
#include "views/time_graph/time_scale.hpp"

#include <QTextDocumentFragment>

#include <array>
#include <cmath>
#include <random>

using namespace weft;
using namespace std::chrono_literals;

namespace {

using Vision = std::array<std::array<double, 3>, 3>;

/// Linear RGB as seen without red, green or blue cones (Machado, Oliveira and Fernandes, 2009).
constexpr std::array<Vision, 3> visions{{
    {{{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}}},
    {{{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}}},
    {{{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}}},
}};

/// On a scale of 0 to 255 for each channel.
double distanceAsSeen(const QColor& a, const QColor& b, const Vision& vision) {
    double sum = 0;
    for (const auto& weights : vision) {
        const auto seen = [&weights](const QColor& colour) {
            const double linear = weights[0] * std::pow(colour.redF(), 2.2) +
                                  weights[1] * std::pow(colour.greenF(), 2.2) +
                                  weights[2] * std::pow(colour.blueF(), 2.2);
            return 255 * std::pow(std::clamp(linear, 0.0, 1.0), 1 / 2.2);
        };
        sum += std::pow(seen(a) - seen(b), 2);
    }
    return std::sqrt(sum);
}

} // namespace

TEST_CASE("A rare state is visible beside one that fills its pixel") {
    const Theme theme(lightPalette());
    RowPicture picture;
    picture.layers = {{RowState::User, {255, 0}}, {RowState::Irq, {1, 0}}, {RowState::Blocked, {1, 0}}};
    const QImage bars = drawBars(picture, {Timestamp(0s), Timestamp(1s)}, {2, 14}, theme);
    std::map<QRgb, int> heights;
    for (int y = 0; y < bars.height(); ++y) {
        ++heights[bars.pixel(0, y)];
        CHECK(qAlpha(bars.pixel(1, y)) == 0);
    }
    CHECK(heights[theme.look(RowState::User).colour.rgb()] == 12);
    CHECK(heights[theme.look(RowState::Irq).colour.rgb()] == 1);
    CHECK(heights[theme.look(RowState::Blocked).colour.rgb()] == 1);
}

TEST_CASE("A column is painted in the colours of its states, whatever slices meet in it") {
    constexpr int width = 400;
    constexpr int height = 14;
    const Theme theme(lightPalette());
    const unsigned seed = GENERATE(range(0U, 20U));
    std::mt19937 random(seed);
    // A thread that runs all the time, but for moments in which it waits. A pixel is a millisecond.
    RowPicture picture;
    picture.layers = {{RowState::User, std::vector<std::uint8_t>(width, 255)},
                      {RowState::Runnable, std::vector<std::uint8_t>(width)}};
    std::vector<bool> hasSeam(width + 100);
    for (Timestamp time; time < Timestamp(width * 1ms);) {
        const auto x = time.time_since_epoch() / 1ms;
        if (const bool waits = random() % 2 == 0; waits)
            picture.layers[1].shares[x] = 1;
        else
            hasSeam[x] = x > 0;
        const Timestamp begin = time + picture.layers[1].shares[x] * 1us;
        time = Timestamp((x + 9 + random() % 30) * 1ms + 300us);
        picture.slices.push_back({{begin, time}, RowState::User});
    }

    const QImage bars = drawBars(picture, {Timestamp(0s), Timestamp(width * 1ms)}, {width, height}, theme);
    for (int x = 0; x < width; ++x) {
        std::map<QRgb, int> heights;
        for (int y = 0; y < height; ++y)
            ++heights[bars.pixel(x, y)];
        CAPTURE(seed, x);
        const int waiting = picture.layers[1].shares[x];
        REQUIRE(heights[0] == 0);
        REQUIRE(heights[theme.look(RowState::Runnable).colour.rgb()] == waiting);
        REQUIRE(heights[theme.look(RowState::User).colour.rgb()] == (hasSeam[x] ? 0 : height - waiting));
    }
}

TEST_CASE("Colour-blind people can tell a thread's states apart") {
    const Theme theme(GENERATE(lightPalette(), darkPalette()));
    const std::array states{RowState::User, RowState::Kernel,  RowState::Syscall,  RowState::Trap,
                            RowState::Irq,  RowState::SoftIrq, RowState::Runnable, RowState::Blocked};
    for (const RowState a : states) {
        for (const RowState b : states) {
            CAPTURE(titleOf(a), titleOf(b), theme.dark);
            for (const Vision& vision : visions) {
                if (a < b && theme.look(a).height == theme.look(b).height)
                    CHECK(distanceAsSeen(theme.look(a).colour, theme.look(b).colour, vision) > 40);
            }
        }
    }
}

TEST_CASE("The axis is exact to the nanosecond at epoch times") {
    const Timestamp begin = timestampFromNs(1798909344'145602643);
    const TimeScale scale{{begin, begin + 100ns}, 200, 1000};
    CHECK(scale.x(begin + 37ns) == 570);
    CHECK(scale.timeAt(575) == begin + 37ns);
    CHECK(scale.rect({Timestamp::min(), Timestamp::max()}, 0, 1) == QRect(200, 0, 1000, 1));
}

TEST_CASE("Text from a trace stays text") {
    CHECK(QTextDocumentFragment::fromHtml(htmlText("<b>a&amp;")).toPlainText().toStdString() == "<b>a&amp;");
    CHECK(QTextDocumentFragment::fromHtml(plainTooltip("<img src=x>")).toPlainText().toStdString() == "<img src=x>");
    CHECK(!displayText("a\nb\x1b").contains('\n'));
    CHECK(menuText("R&D").toStdString() == "R&&D");
}
