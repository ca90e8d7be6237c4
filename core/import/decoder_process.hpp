#pragma once

#include "core/import/child_process.hpp"

namespace weft {

/// Starts weft-decoder for a source of this many bytes. Throws OpenError.
std::unique_ptr<ChildProcess> startDecoder(const DecodeRequest& request, std::uint64_t bytes);

/// A descriptor that becomes readable when a stop is requested.
class StopSignal {
public:
    explicit StopSignal(const std::stop_token& stop);
    int descriptor() const { return event_.get(); }

private:
    FileDescriptor event_;
    std::stop_callback<std::function<void()>> callback_;
};

} // namespace weft
