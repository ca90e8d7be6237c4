#pragma once

#include "core/filter/comparison.hpp"
#include "core/filter/subject_values.hpp"

namespace weft {

enum class Verdict : std::uint8_t { No, Maybe, Yes };

/// Applies a filter to events of which more or less is known. A replay and a scan of blocks both ask it, and so agree.
class Evaluator {
public:
    struct Row {
        std::uint32_t row = 0;
        Verdict verdict = Verdict::Maybe;
    };

    explicit Evaluator(Filter filter);
    Evaluator(Evaluator&&) noexcept;
    Evaluator& operator=(Evaluator&&) noexcept;
    ~Evaluator();

    /// Maybe if it takes more than `knowledge` to tell. With Knowledge::Complete, `state` is the one before the event.
    Verdict evaluate(const Index& index, const Event& event, Knowledge knowledge, const State* state = nullptr);

    /// The events that follow happened in one of these, so a test that they all pass or fail needs no more knowledge.
    /// None for any thread.
    void narrowTo(std::vector<PossibleThread> possibleThreads);
    /// Whether that can help with this type.
    bool readsThread(const Index& index, const Event& event);

    /// Whether select() can tell more of this type than evaluate() does without the fields.
    bool readsFields(const Index& index, const Event& event);

    /// The rows of `event.run` that their fields do not rule out.
    void select(const Index& index, Event event, std::vector<Row>& rows);

private:
    struct Plan;
    struct PossibleThreads;
    class Planner;

    Plan& planFor(const Index& index, const Event& event);

    Filter filter_;
    std::unique_ptr<Planner> planner_;
    std::unique_ptr<PossibleThreads> possibleThreads_;
    /// By TypeId: what is left of the filter once the type is known.
    std::vector<std::unique_ptr<Plan>> plans_;
};

/// Whether it tests what the trace may only tell later than the event.
bool dependsOnLaterEvents(const Filter& filter);

} // namespace weft
