#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>

namespace weft {

// A path is any bytes and a JSON string is not, so a path that is not UTF-8 is stored as an array of bytes.

inline nlohmann::json pathsToJson(const std::vector<std::filesystem::path>& paths) {
    auto list = nlohmann::json::array();
    for (const std::filesystem::path& path : paths) {
        const nlohmann::json text = path.native();
        if (nlohmann::json::parse(text.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) == text)
            list.push_back(text);
        else
            list.push_back(std::vector<std::uint8_t>(path.native().begin(), path.native().end()));
    }
    return list;
}

inline std::vector<std::filesystem::path> pathsFromJson(const nlohmann::json& list) {
    std::vector<std::filesystem::path> paths;
    for (const nlohmann::json& path : list.get_ref<const nlohmann::json::array_t&>()) {
        const auto bytes = path.is_array() ? path.get<std::vector<std::uint8_t>>() : std::vector<std::uint8_t>();
        paths.emplace_back(path.is_array() ? std::string(bytes.begin(), bytes.end()) : path.get<std::string>());
    }
    return paths;
}

} // namespace weft
