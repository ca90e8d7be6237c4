#include "core/filter/filter_doubts.hpp"

#include "core/index/index.hpp"
#include "core/scheduler/job.hpp"

namespace weft {

namespace {

template <class Asked, class Doubts>
Ticket requestDoubts(Scheduler& scheduler, Asked asked, Receiver<Doubts> receive) {
    return submitQuery(scheduler, Priority::Normal, std::move(receive), [asked = std::move(asked)](const Chunk& chunk) {
        const Index& index = chunk.index();
        return index.complete || index.stopped ? doubtsAbout(index, asked) : Doubts();
    });
}

} // namespace

Ticket requestFilterDoubts(Scheduler& scheduler, Filter filter, Receiver<std::vector<FilterDoubt>> receive) {
    return requestDoubts(scheduler, std::move(filter), std::move(receive));
}

Ticket requestSubjectDoubts(Scheduler& scheduler, std::vector<Subject> subjects,
                            Receiver<std::vector<std::string>> receive) {
    return requestDoubts(scheduler, std::move(subjects), std::move(receive));
}

} // namespace weft
