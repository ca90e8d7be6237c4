// Opens a trace in the real window, at 1920x1080, and times it.
//
//   weft-window-bench TRACE START [all | zoom | seek | click | list | filter | analyse | why]
//
// START is `date +%s%N` from just before the call, so that loading the program counts.

#include "app/window/main_window.hpp"
#include "app/window/preferences.hpp"
#include "tests/bench/event_loop.hpp"
#include "tests/bench/interactions.hpp"
#include "views/time_graph/time_graph.hpp"
#include "views/time_panel/timeline_panel.hpp"

#include <QApplication>

using namespace weft;
using namespace weft::bench;

int main(int argc, char** argv) {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() < 2)
        return 2;
    const auto sinceStart = [start = std::chrono::nanoseconds(std::atoll(arguments[1].c_str()))] {
        return std::chrono::system_clock::now().time_since_epoch() - start;
    };

    const QApplication application(argc, argv);
    setUpApplication();
    MainWindow window;
    QObject::connect(&window, &MainWindow::openFailed, [](const QString& sentence) {
        fmt::print(stderr, "{}\n", sentence.toStdString());
        std::quick_exit(1);
    });
    window.resize(1920, 1080);
    window.show();
    TraceTab& tab = window.open({arguments[0]});
    paintWhen([] { return true; });
    {
        StallWatch stalls;
        const TimeGraph& graph = tab.view<TimelinePanel>()->controlFlow();
        paintWhen([&] { return !graph.pictures().rows.empty() || tab.model.settled(); });
        report("First picture", sinceStart());
        paintWhen([&] { return tab.model.settled(); });
        report("Whole window", sinceStart());
        report("  longest stall of the UI thread", stalls.takeLongest());
    }
    if (arguments.size() > 2)
        timeInteractions(window, arguments[2] == "all" ? "" : arguments[2]);
    QThreadPool::globalInstance()->waitForDone();
}
