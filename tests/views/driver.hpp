#pragma once

#include "app/window/main_window.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "views/event_list/event_list.hpp"
#include "views/inspector/inspector.hpp"
#include "views/time_graph/time_graph.hpp"

template <>
struct Catch::StringMaker<QString> {
    static std::string convert(const QString& text) { return '"' + text.toStdString() + '"'; }
};

/// Shows the text if it lacks the part.
#define CHECK_CONTAINS(text, part)                                                                                     \
    do {                                                                                                               \
        const QString& whole = (text);                                                                                 \
        CAPTURE(whole);                                                                                                \
        CHECK(whole.contains(part));                                                                                   \
    } while (false)

namespace weft::test {

/// Moments of the recording `known`, as babeltrace2 lists them.
namespace known {
constexpr std::uint64_t events = 25'042;
constexpr Timestamp first = timestampFromNs(1798909344'145602643);
constexpr Timestamp last = timestampFromNs(1798909345'601137373);
constexpr Tid sleeper = 150;
constexpr Tid pinger = 151;
constexpr Tid ponger = 152;
/// `sleeper` enters clock_nanosleep on CPU 0 in event 15,045, and is switched out by the next one.
constexpr Timestamp sleeperCalls = timestampFromNs(1798909344'673555378);
constexpr Timestamp sleeperSleeps = timestampFromNs(1798909344'673612916);
/// `pinger` wakes `ponger` from a write on CPU 0, which then passes to `ponger`.
constexpr Timestamp pingerWakes = timestampFromNs(1798909344'505655830);
constexpr Timestamp pongerRuns = timestampFromNs(1798909344'505686998);
constexpr Timestamp pongerReturns = timestampFromNs(1798909344'505717455);
constexpr Timestamp pongerWrites = timestampFromNs(1798909344'505728346);
} // namespace known

/// Works the real window as a user does. Input enters through the window system's layer, so focus and shortcuts take
/// part, and each step returns when every view has its answer.
class Driver {
public:
    enum class Past : std::uint8_t { Forgotten, Kept };

    /// With the start page. Unless `past` keeps them, settings and stored work are wiped first.
    explicit Driver(Past past = Past::Forgotten);
    explicit Driver(const std::filesystem::path& trace, Past past = Past::Forgotten);

    MainWindow& window() { return *window_; }
    TraceTab& tab();
    TraceModel& model() { return tab().model; }
    TimeGraph& controlFlow();
    TimeGraph& resources();
    EventList& events() { return *tab().view<EventList>(); }

    /// The one in sight with this object name.
    template <class Widget>
    Widget& find(const char* name = nullptr) {
        return dynamic_cast<Widget&>(findVisible(Widget::staticMetaObject, name));
    }

    void settle();
    void waitUntil(const std::function<bool()>& condition);

    /// As in "Ctrl+G".
    void press(const char* keys, int times = 1);
    void type(const QString& text);
    void click(QWidget& widget, QPoint at, Qt::KeyboardModifiers modifiers = {});
    void click(QWidget& widget) { click(widget, widget.rect().center()); }
    void rightClick(QWidget& widget, QPoint at);
    void hover(QWidget& widget, QPoint at);
    void drag(QWidget& widget, QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton,
              Qt::KeyboardModifiers modifiers = {});
    void wheel(QWidget& widget, QPoint at, int notches, Qt::KeyboardModifiers modifiers = {});
    /// Clicks through the open menu, or else the menu bar, by the start of each item's text.
    void choose(const QStringList& items);
    /// Types a path into the open file dialog.
    void answerFileDialog(const std::filesystem::path& path);
    QString tooltip(QWidget& widget, QPoint at);

    /// Through the time field.
    void goTo(Timestamp time);
    void showRange(Timestamp begin, Timestamp end);
    ThreadId thread(Tid tid);
    RowKey row(Tid tid) { return RowKey::of(thread(tid)); }
    RowKey resource(const std::string& title);
    /// Scrolls the row into sight.
    QPoint pointAt(TimeGraph& graph, RowKey row, Timestamp time);
    void clickThread(Tid tid, Timestamp time);
    /// The colour at the foot of a row's bars.
    QColor colourAt(TimeGraph& graph, RowKey row, Timestamp time);
    QStringList rowTitles(const TimeGraph& graph);
    QString inspectorText();
    void clickLink(PageView& page, const QString& text);
    QString statusMessage();

private:
    QWidget& findVisible(const QMetaObject& type, const char* name);
    QWindow* keyboardWindow();

    std::unique_ptr<MainWindow> window_;
};

} // namespace weft::test
