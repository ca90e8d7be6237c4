#pragma once

#include "core/decoder/gaps.hpp"

#include <memory>

// What each format provides. All of it runs in the decoder process.

namespace weft {

class StreamReader {
public:
    virtual ~StreamReader() = default;

    /// Reads on a little, and commits or retracts all that it wrote. Returns false at the end of the stream.
    virtual bool read(StreamWriter& writer) = 0;
};

/// Its constructor throws OpenError if nothing of the trace can be read.
class TraceReader {
public:
    virtual ~TraceReader() = default;

    /// Called in a worker, which is a fork of the process that constructed this.
    virtual std::unique_ptr<StreamReader> openStream(std::uint32_t stream) = 0;

    const TraceDescription& description() const { return description_; }
    /// Those that were found before any stream was read.
    const std::vector<std::string>& problems() const { return problems_; }

protected:
    TraceDescription description_;
    std::vector<std::string> problems_;
};

} // namespace weft
