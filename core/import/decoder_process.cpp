#include "core/import/decoder_process.hpp"

#include "core/base/installation.hpp"
#include "core/import/limits.hpp"

#include <sys/eventfd.h>

namespace weft {

std::unique_ptr<ChildProcess> startDecoder(const DecodeRequest& request, std::uint64_t bytes) {
    // It watches its own children, and must be left the time to find that they hang.
    return std::make_unique<ChildProcess>(helperProgram("weft-decoder"), packRequest(request),
                                          3 * limits::silence(bytes));
}

StopSignal::StopSignal(const std::stop_token& stop)
    : event_(eventfd(0, EFD_CLOEXEC)), callback_(stop, [this] { eventfd_write(event_.get(), 1); }) {}

} // namespace weft
