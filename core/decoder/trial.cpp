#include "core/decoder/trial.hpp"

#include "core/base/errors.hpp"
#include "core/import/limits.hpp"

#include <sys/resource.h>

#include <array>

namespace weft {

Trial::Trial(const std::function<std::string()>& work, std::chrono::seconds patience)
    : process_(
          [&] {
              // A library that hangs mostly spins, and CPU time shows that sooner: it needs no allowance for a busy
              // machine.
              const auto seconds = static_cast<rlim_t>((patience - limits::silence(0) + limits::leastCpuTime).count());
              const rlimit limit{seconds, seconds + 1};
              setrlimit(RLIMIT_CPU, &limit);
              try {
                  sendToParent({MessageKind::Result, 0, work()});
              } catch (const OpenError& error) {
                  sendToParent({MessageKind::Problem, 0, error.what()});
              }
          },
          patience) {}

std::string Trial::result() {
    while (!process_.ended()) {
        ChildProcess::await(std::array{&process_});
        while (const std::optional<Message> message = process_.receive()) {
            if (message->kind == MessageKind::Result)
                return std::string(message->body);
            if (message->kind == MessageKind::Problem)
                throw OpenError(std::string(message->body));
            if (message->kind == MessageKind::Failure)
                exitWithFailure(message->body);
        }
    }
    if (process_.wasInterrupted())
        exitWithFailure(describeInterruption(process_));
    throw OpenError("the decoder " + process_.failure());
}

} // namespace weft
