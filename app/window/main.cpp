#include "app/window/launch.hpp"
#include "app/window/main_window.hpp"
#include "app/window/preferences.hpp"

#include <QApplication>

#include <cstdio>

namespace {

[[noreturn]] void exitForLackOfDisplay() {
    std::fputs("weft: There is no display to open a window on. Commands such as `weft info TRACE` need none; "
               "see weft --help.\n",
               stderr);
    std::_Exit(weft::NothingRead);
}

/// Qt would abort where a display is named but cannot be reached, and advise installing the program again.
void reportWhileConnecting(QtMsgType type, const QMessageLogContext&, const QString& message) {
    if (type == QtFatalMsg)
        exitForLackOfDisplay();
    std::fprintf(stderr, "weft: %s\n", qUtf8Printable(message));
}

} // namespace

int main(int argc, char** argv) {
    weft::LaunchOptions options = weft::parseLaunchOptions(argc, argv);
    if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty)) {
        if (options.screenshot.empty())
            exitForLackOfDisplay();
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }

    // The arguments are not Qt's to interpret.
    int count = 1;
    qInstallMessageHandler(reportWhileConnecting);
    const QApplication application(count, argv);
    qInstallMessageHandler(nullptr);
    weft::setUpApplication();
    weft::MainWindow window;
    const weft::Launch launch(window, std::move(options));
    QObject::connect(&launch, &weft::Launch::finished, [](int status, const QString& sentence) {
        if (!sentence.isEmpty())
            std::fprintf(stderr, "weft: %s\n", qUtf8Printable(sentence));
        QApplication::exit(status);
    });
    QObject::connect(&launch, &weft::Launch::warned,
                     [](const QString& sentence) { std::fprintf(stderr, "weft: %s\n", qUtf8Printable(sentence)); });
    window.show();
    const int status = QApplication::exec();
    QThreadPool::globalInstance()->waitForDone();
    return status;
}
