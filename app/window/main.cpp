#include "app/window/launch.hpp"
#include "app/window/main_window.hpp"
#include "app/window/preferences.hpp"

#include <QApplication>

#include <cstdio>

int main(int argc, char** argv) {
    weft::LaunchOptions options = weft::parseLaunchOptions(argc, argv);
    if (!qEnvironmentVariableIsSet("QT_QPA_PLATFORM") && qEnvironmentVariableIsEmpty("DISPLAY") &&
        qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")) {
        if (options.screenshot.empty()) {
            std::fputs("weft: There is no display for the window; weft --help lists the commands that need none.\n",
                       stderr);
            return 1;
        }
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }

    // The arguments are not Qt's to interpret.
    int count = 1;
    const QApplication application(count, argv);
    weft::setUpApplication();
    weft::MainWindow window;
    const weft::Launch launch(window, std::move(options));
    QObject::connect(&launch, &weft::Launch::finished, [](int status, const QString& sentence) {
        if (!sentence.isEmpty())
            std::fprintf(stderr, "weft: %s\n", qUtf8Printable(sentence));
        QApplication::exit(status);
    });
    window.show();
    const int status = QApplication::exec();
    QThreadPool::globalInstance()->waitForDone();
    return status;
}
