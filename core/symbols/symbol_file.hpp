#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

struct Dwfl;
struct Dwfl_Module;

namespace weft {

/// An ELF program, library or file of debugging symbols.
class SymbolFile {
public:
    /// Empty if it is no such file.
    static std::optional<SymbolFile> open(const std::filesystem::path& path);

    /// In hexadecimal; empty if it has none.
    std::string buildId() const;
    /// The readable names of the functions that begin at these addresses, as far as it has them.
    std::map<std::uint64_t, std::string> functionsAt(const std::set<std::uint64_t>& addresses) const;

private:
    struct End {
        void operator()(Dwfl* session) const;
    };

    std::unique_ptr<Dwfl, End> session_;
    Dwfl_Module* module_ = nullptr;
};

} // namespace weft
