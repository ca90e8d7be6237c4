#include "app/window/preferences.hpp"
#include "tests/support/runner.hpp"

#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>
#include <QThreadPool>

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("TZ", "UTC");
    // Without a screen, each menu and dialog would add lines that bury the results.
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString& message) {
        if (!message.startsWith("This plugin does not support"))
            std::fprintf(stderr, "%s\n", qUtf8Printable(message));
    });
    // Qt reads where the settings are only once, and before runTests() makes its folders.
    const QTemporaryDir settings;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
    int count = 1;
    const QApplication application(count, argv);
    weft::setUpApplication();
    const int failures = weft::test::runTests(argc, argv);
    QThreadPool::globalInstance()->waitForDone();
    return failures;
}
