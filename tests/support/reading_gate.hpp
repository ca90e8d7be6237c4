#pragma once

#include "core/index/open_options.hpp"

#include <atomic>
#include <memory>

namespace weft::test {

/// Holds a first pass back, so that a test meets a trace that is read in part.
class ReadingGate {
public:
    /// The pass stops at its first step's end past these events.
    explicit ReadingGate(std::uint64_t events) : limit_(std::make_shared<std::atomic<std::uint64_t>>(events)) {}

    OpenOptions guard(OpenOptions options) const {
        options.mayRead = [limit = limit_](std::uint64_t events) { return events < *limit; };
        return options;
    }

    void open() { *limit_ = ~std::uint64_t{0}; }

private:
    std::shared_ptr<std::atomic<std::uint64_t>> limit_;
};

} // namespace weft::test
