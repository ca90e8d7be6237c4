// Takes the manual's pictures, and saves them in the current folder.

#include "core/base/installation.hpp"
#include "tests/views/driver.hpp"

#include <QComboBox>
#include <QDockWidget>

using namespace weft;
using namespace weft::test;
using namespace std::chrono_literals;

namespace {

void save(QWidget& widget, const char* name, QRect part = {0, 0, -1, -1}) {
    REQUIRE(widget.grab(part).save(name));
}

} // namespace

TEST_CASE("The window") {
    constexpr Tid controlLoop = 183;
    constexpr Tid app = 178;
    Driver driver(sharedData("demo"));
    const Timestamp start = driver.model().extent().begin;
    driver.showRange(start + 800ms, start + 1950ms);
    driver.clickThread(app, start + 1s);
    driver.press("Space");
    driver.clickThread(controlLoop, start + 1330ms);
    driver.press("B");
    driver.type("waits for the lock");
    driver.press("Return");
    save(driver.window(), "window.png");
}

TEST_CASE("The analyses") {
    Driver driver(sharedData("demo"));
    driver.press("Ctrl+4");
    save(driver.find<QDockWidget>("statistics"), "statistics.png");
    driver.press("Ctrl+5");
    driver.find<QComboBox>("latency-kind").setFocus();
    driver.press("Down");
    save(driver.find<QDockWidget>("latencies"), "latencies.png");
}

TEST_CASE("The priority inversion") {
    constexpr Tid controlLoop = 170;
    Driver driver(recordedTrace("inversion"));
    const int width = driver.window().width();
    driver.press("T");
    driver.type("control");
    driver.clickThread(controlLoop, timestampFromNs(1798909348'700000000));
    save(driver.window(), "why-wait.png", {0, 0, width, 272});
    driver.press("Y");
    save(driver.window(), "why-inversion.png", {0, 0, width, 532});
}
