#pragma once

#include "core/base/errors.hpp"

#include <string>

namespace weft::test {

/// The sentence of the OpenError that `work` throws. Empty if it throws none.
std::string errorOf(const auto& work) {
    try {
        work();
    } catch (const OpenError& error) {
        return error.what();
    }
    return {};
}

} // namespace weft::test
