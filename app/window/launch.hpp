#pragma once

#include "app/command_line/launch_options.hpp"

#include <QImage>
#include <QObject>
#include <QPointer>
#include <QTimer>

namespace weft {

class MainWindow;
class TraceModel;

/// Does in a window what the command line asked for, each thing as soon as enough of the trace is known.
class Launch : public QObject {
    Q_OBJECT

public:
    Launch(MainWindow& window, LaunchOptions options);

Q_SIGNALS:
    /// The program is to end with this status, after printing the sentence if there is one.
    void finished(int status, const QString& sentence);
    /// An option does not fit the trace. The window shows the sentence too.
    void warned(const QString& sentence);

private:
    void start();
    /// Ends the program if `step` finds an option wrong.
    void guarded(const std::function<void()>& step);
    void openTraces();
    void applyTimes(TraceModel& model);
    void warn(const QString& sentence);
    void saveScreenshotIfDrawn();

    MainWindow& window_;
    LaunchOptions options_;
    QPointer<TraceModel> model_;
    QTimer screenshotTimer_;
    QImage lastPicture_;
    int quietChecks_ = 0;
    bool timesAreApplied_ = false;
};

} // namespace weft
