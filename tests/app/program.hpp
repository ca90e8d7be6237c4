#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <vector>

namespace weft::test {

struct Outcome {
    int status = 0;
    std::string output;
    std::string errors;

    nlohmann::json json() const { return nlohmann::json::parse(output); }
    std::vector<std::string> lines() const;
};

/// Without a display, unless `command` starts with NAME=VALUE for one.
Outcome run(std::vector<std::string> command);
/// Runs the `weft` of this build.
Outcome runWeft(std::vector<std::string> arguments);

} // namespace weft::test
