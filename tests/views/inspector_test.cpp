#include "tests/support/scripted_trace.hpp"
#include "tests/views/driver.hpp"

using namespace weft;
using namespace weft::test;

TEST_CASE("The inspector shows thousands of open files a page at a time") {
    ScriptedTrace script;
    script.at(1000).switchTo(0, 5, 0);
    for (int descriptor = 1; descriptor <= 1100; ++descriptor)
        script.call("openat", {{"dfd", -100}, {"filename", "/f" + std::to_string(descriptor)}, {"flags", 0}},
                    descriptor);
    script.at(9000).switchTo(5, 0);
    Driver driver(script.write());
    driver.clickThread(5, timestampFromNs(5000));
    CHECK_CONTAINS(driver.inspectorText(), "16 /f16 Show 1–1,000 of 1,100");
    driver.clickLink(driver.find<Inspector>(), "1–1,000");
    CHECK_CONTAINS(driver.inspectorText(), "1000 /f1000 Show 1,001–1,100 of 1,100");
    driver.clickLink(driver.find<Inspector>(), "1,001–1,100");
    CHECK_CONTAINS(driver.inspectorText(), "Open files 1001 /f1001");
    CHECK_CONTAINS(driver.inspectorText(), "1100 /f1100 Show 1–1,000 of 1,100");
}
