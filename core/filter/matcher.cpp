#include "core/filter/matcher.hpp"

#include "core/filter/evaluator.hpp"

namespace weft {

struct SubjectReader::Memory {
    Subject subject;
    /// By TypeId.
    std::vector<std::optional<BoundSubject>> bound;
};

SubjectReader::SubjectReader(Subject subject) : memory_(std::make_unique<Memory>(Memory{std::move(subject)})) {}
SubjectReader::SubjectReader(SubjectReader&&) noexcept = default;
SubjectReader& SubjectReader::operator=(SubjectReader&&) noexcept = default;
SubjectReader::~SubjectReader() = default;

SubjectValue SubjectReader::read(const Index& index, const Event& event) {
    memory_->bound.resize(index.store.typeCount());
    std::optional<BoundSubject>& bound = memory_->bound[raw(event.type)];
    if (!bound)
        bound.emplace(index, memory_->subject, event.type);
    return bound->read(index, event);
}

struct Matcher::Memory : Evaluator {
    using Evaluator::Evaluator;
};

Matcher::Matcher(Filter filter) : memory_(std::make_unique<Memory>(std::move(filter))) {}
Matcher::Matcher(Matcher&&) noexcept = default;
Matcher& Matcher::operator=(Matcher&&) noexcept = default;
Matcher::~Matcher() = default;

bool Matcher::matches(const Index& index, const Event& event, const State* state) {
    return memory_->evaluate(index, event, Knowledge::Complete, state) == Verdict::Yes;
}

} // namespace weft
