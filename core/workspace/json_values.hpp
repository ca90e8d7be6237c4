#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <utility>

namespace weft {

/// Throws std::out_of_range for a number that does not fit, which json::get() would turn into another. Tools such as jq
/// rewrite long integers as reals, so those count too.
template <class Integer>
Integer integerFromJson(const nlohmann::json& number) {
    const bool fits = number.is_number_unsigned()  ? std::in_range<Integer>(number.get<std::uint64_t>())
                      : number.is_number_integer() ? std::in_range<Integer>(number.get<std::int64_t>())
                                                   : std::abs(number.get<double>()) < 0x1p63 &&
                                                         std::in_range<Integer>(number.get<std::int64_t>());
    if (!fits)
        throw std::out_of_range("number");
    return number.get<Integer>();
}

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
        if (!path.is_array()) {
            paths.emplace_back(path.get<std::string>());
            continue;
        }
        std::string bytes;
        for (const nlohmann::json& byte : path)
            bytes += static_cast<char>(integerFromJson<std::uint8_t>(byte));
        paths.emplace_back(bytes);
    }
    return paths;
}

} // namespace weft
