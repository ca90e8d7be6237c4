#include "tests/views/driver.hpp"

#include "core/scheduler/job.hpp"
#include "views/common/failure_veil.hpp"

using namespace weft;
using namespace weft::test;

namespace {

Ticket failingRequest(TraceModel& model) {
    return submitSteps(model.scheduler(), Priority::Normal, [](Chunk&) -> bool { throw std::runtime_error("<b>no"); });
}

} // namespace

TEST_CASE("A view shows the failure of its own request until it asks again, and the tab goes on") {
    Driver driver(recordedTrace("known"));
    TraceModel& model = driver.model();
    std::optional<Request> request;
    const std::unique_ptr<QWidget> view(FailureVeil::createView(model.requests(), [&] {
        request.emplace(model.requests());
        return new QWidget;
    }));
    const FailureVeil& veil = *view->findChild<FailureVeil*>();

    if (GENERATE(true, false))
        request->start(failingRequest(model));
    else
        request->start(runInBackground([]() -> int { throw std::runtime_error("<b>no"); }, [](int) {}));
    driver.settle();
    CHECK_FALSE(veil.isHidden());
    CHECK(veil.text() == "A result could not be worked out: <b>no.");
    CHECK(model.sharedFailure().empty());
    for (const FailureVeil* other : driver.window().findChildren<FailureVeil*>())
        CHECK(other->isHidden());

    driver.clickThread(known::sleeper, known::sleeperCalls);
    CHECK_CONTAINS(driver.inspectorText(), "sleeper");
    request->start(requestSummary(model.scheduler(), [](const TraceSummary&) {}));
    driver.settle();
    CHECK(veil.isHidden());
}

TEST_CASE("A failure that is no single view's shows above the timeline") {
    Driver driver(recordedTrace("known"));
    Request request(driver.model().requests());
    Ticket unheard;
    if (GENERATE(true, false))
        request.start(failingRequest(driver.model()));
    else
        unheard = failingRequest(driver.model());
    driver.waitUntil([&] { return !driver.model().failure().empty(); });
    driver.settle();
    CHECK_CONTAINS(driver.find<QLabel>("timeline-warning").text(), "could not be worked out: &lt;b&gt;no.");
    CHECK(driver.model().status().phase == Phase::Complete);
}
