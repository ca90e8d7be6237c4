#pragma once

#include "core/filter/filter.hpp"
#include "core/filter/subject.hpp"

// Filters and subjects, applied to the events of a replay. They see the state before the event, as in
// `ReplayRequest::beforeUpdate`. They keep nothing that points into the index, so a job can hold them from step to
// step; each object serves one set of traces and one thread at a time.

namespace weft {

struct Event;
struct Index;
struct State;

class SubjectReader {
public:
    explicit SubjectReader(Subject subject);
    SubjectReader(SubjectReader&&) noexcept;
    SubjectReader& operator=(SubjectReader&&) noexcept;
    ~SubjectReader();

    SubjectValue read(const Index& index, const Event& event);

private:
    struct Memory;
    std::unique_ptr<Memory> memory_;
};

class Matcher {
public:
    explicit Matcher(Filter filter);
    Matcher(Matcher&&) noexcept;
    Matcher& operator=(Matcher&&) noexcept;
    ~Matcher();

    bool matches(const Index& index, const Event& event, const State* state);

private:
    struct Memory;
    std::unique_ptr<Memory> memory_;
};

} // namespace weft
