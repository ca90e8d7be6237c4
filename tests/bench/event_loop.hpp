#pragma once

#include "tests/bench/samples.hpp"

#include <QCoreApplication>
#include <QTimer>

#include <utility>

namespace weft::bench {

/// Runs the event loop until `done()`, and paints what that has changed.
template <class Done>
void paintWhen(Done done) {
    while (!done())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
}

/// Finds the longest time for which the UI thread could not have answered the user.
class StallWatch {
public:
    StallWatch() {
        timer_.setTimerType(Qt::PreciseTimer);
        timer_.callOnTimeout([this] {
            const Clock::time_point now = Clock::now();
            longest_ = std::max(longest_, now - std::exchange(last_, now));
        });
        timer_.start(2);
    }

    /// Since the last call.
    Clock::duration takeLongest() { return std::exchange(longest_, {}); }

private:
    QTimer timer_;
    Clock::time_point last_ = Clock::now();
    Clock::duration longest_{};
};

} // namespace weft::bench
