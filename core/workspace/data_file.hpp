#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <functional>
#include <stdexcept>

namespace weft {

/// A change could not be saved. The message is a sentence for the user that names the file and the cause.
struct SaveError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// `$XDG_DATA_HOME/weft`
std::filesystem::path userDataFolder();

/// A versioned JSON object in a file that several processes share.
class DataFile {
public:
    /// Throws nlohmann::json::exception or std::out_of_range for content that it cannot use, which then counts as
    /// damaged.
    using Reader = std::function<void(const nlohmann::json&)>;

    explicit DataFile(std::filesystem::path path) : path_(std::move(path)) {}

    /// Calls `read` with the content, which is an empty object if the file is missing or of no use.
    /// Returns a sentence about what is wrong with the file, or nothing.
    std::string load(const Reader& read) const;

    /// Under a lock: loads the file, lets `change` edit the content, and replaces the file in one step.
    /// Throws SaveError.
    std::string update(const Reader& read, const std::function<void(nlohmann::json&)>& change) const;

private:
    std::filesystem::path path_;
};

} // namespace weft
