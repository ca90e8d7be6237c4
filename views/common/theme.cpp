#include "views/common/theme.hpp"

#include <array>
#include <cmath>

namespace weft {

namespace {

QPalette makePalette(QColor window, QColor base, QColor button, QColor text, QColor highlight, QColor link) {
    QPalette palette(button, window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blend(text, window, 0.6));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, blend(base, text, 0.035));
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::PlaceholderText, blend(text, base, 0.45));
    palette.setColor(QPalette::Highlight, highlight);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, link);
    palette.setColor(QPalette::LinkVisited, link);
    return palette;
}

} // namespace

Theme::Theme(const QPalette& palette)
    : dark(palette.color(QPalette::Base).lightness() < 128), background(palette.color(QPalette::Base)),
      panel(palette.color(QPalette::Window)), text(palette.color(QPalette::Active, QPalette::Text)),
      dimText(blend(text, background, 0.38)), grid(blend(background, text, 0.07)), border(blend(background, text, 0.2)),
      accent(palette.color(QPalette::Active, QPalette::Highlight)),
      currentRow(blend(background, accent, dark ? 0.3 : 0.16)), bookmark(dark ? 0xC9A2FF : 0x7B3FC4),
      match(dark ? 0xFFE14D : 0x20242A), error(dark ? 0xFF7B72 : 0xC4262E) {}

StateLook Theme::look(RowState state) const {
    const auto grey = [this](double share) { return blend(background, text, share); };
    const auto pick = [this](QRgb onLight, QRgb onDark) { return QColor(dark ? onDark : onLight); };
    switch (state) {
    case RowState::Absent: return {background, 0};
    case RowState::Unknown: return {grey(0.3), 0.5, true};
    case RowState::Running: return {0x6FB383};
    case RowState::User:
    case RowState::Busy:
    case RowState::Call: return {0x3FAE6A};
    case RowState::Kernel: return {0xA9DBA0};
    case RowState::Syscall: return {pick(0x1F66C1, 0x2A69CC)};
    case RowState::Trap: return {0x7CCBF5};
    case RowState::Irq: return {pick(0x7A1247, 0xA81F55)};
    case RowState::SoftIrq: return {0xD98BD0};
    case RowState::Runnable:
    case RowState::Pending: return {pick(0xF2B01E, 0xE8B030), 0.6};
    case RowState::Sleeping: return {grey(0.22), 0.13};
    case RowState::Blocked: return {pick(0xC8440F, 0xD9531E), 0.42};
    case RowState::IoWait: return {pick(0x6B3A14, 0xE8C9A8), 0.42};
    case RowState::Stopped: return {grey(0.6), 0.42};
    case RowState::Forked: return {0xEFE29A, 0.42};
    case RowState::Zombie: return {grey(0.6), 0.2};
    case RowState::Idle: return {grey(0.16), 0.07};
    case RowState::Level: return {pick(0x9DB4CE, 0x5A7492)};
    case RowState::Reading: return {0x56B4E9};
    case RowState::Writing: return {0xE0782A};
    case RowState::ReadingAndWriting: return {0x8458B3};
    case RowState::OtherIo: return {grey(0.5)};
    case RowState::Lost: return {error, 1, true};
    case RowState::Uncovered: return {grey(0.45), 1, true};
    }
    return {background, 0};
}

QColor Theme::identityColour(std::uint32_t identity) const {
    // Few enough that two are either equal or plainly different, and neighbouring numbers differ in hue and in
    // lightness. Reds and pinks are left to interrupts and losses.
    constexpr std::array<QRgb, 9> hues{0x5B93D8, 0xE8963C, 0x5DB868, 0xD9C73A, 0x9B7BD4,
                                       0x94A03A, 0x3FB8B8, 0xA67C5B, 0x64758F};
    const QColor hue(hues[identity % hues.size()]);
    return identity % 2 == 0 ? blend(hue, background, 0.1) : blend(hue, background, dark ? 0.42 : 0.5);
}

QColor Theme::fill(RowState state, std::uint32_t value) const {
    return state == RowState::Busy || state == RowState::Call ? identityColour(value) : look(state).colour;
}

QColor blend(const QColor& from, const QColor& to, double share) {
    const auto mix = [share](int a, int b) { return static_cast<int>(std::lround(a + (b - a) * share)); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QColor withAlpha(QColor colour, int alpha) {
    colour.setAlpha(alpha);
    return colour;
}

QColor inkOn(const QColor& fill) {
    const int luma = (fill.red() * 299 + fill.green() * 587 + fill.blue() * 114) / 1000;
    return luma > 125 ? QColor(0x10, 0x14, 0x18) : QColor(Qt::white);
}

QPalette lightPalette() {
    return makePalette(0xF1F2F4, 0xFFFFFF, 0xF4F5F7, 0x1C2026, 0x2F74D0, 0x1A5FBF);
}

QPalette darkPalette() {
    return makePalette(0x2A2D33, 0x1B1D21, 0x353941, 0xE2E5EA, 0x3A78CF, 0x7DB4FF);
}

} // namespace weft
