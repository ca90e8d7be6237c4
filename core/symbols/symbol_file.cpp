#include "core/symbols/symbol_file.hpp"

#include "core/base/text.hpp"

#include <cxxabi.h>
#include <elfutils/libdwfl.h>
#include <fmt/format.h>

namespace weft {

namespace {

/// libdw's own search could ask a server, and tell it what was traced.
int findNoOtherFile(Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*, GElf_Word, char**) {
    return -1;
}

std::string readable(const char* symbol) {
    const bool isMangled = std::string_view(symbol).starts_with("_Z");
    const std::unique_ptr<char, void (*)(void*)> plain(
        isMangled ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr) : nullptr, std::free);
    return printable(plain ? plain.get() : symbol);
}

} // namespace

void SymbolFile::End::operator()(Dwfl* session) const {
    dwfl_end(session);
}

std::optional<SymbolFile> SymbolFile::open(const std::filesystem::path& path) {
    // A trace can name any path, and opening a pipe or a device can wait for ever.
    if (std::error_code error; !std::filesystem::is_regular_file(path, error))
        return std::nullopt;
    static const Dwfl_Callbacks callbacks{.find_debuginfo = findNoOtherFile};
    SymbolFile file;
    file.session_.reset(dwfl_begin(&callbacks));
    file.module_ = file.session_ ? dwfl_report_elf(file.session_.get(), "", path.c_str(), -1, 0, true) : nullptr;
    if (!file.module_)
        return std::nullopt;
    dwfl_report_end(file.session_.get(), nullptr, nullptr);
    return file;
}

std::string SymbolFile::buildId() const {
    const unsigned char* bytes = nullptr;
    GElf_Addr address = 0;
    const int size = dwfl_module_build_id(module_, &bytes, &address);
    std::string id;
    for (int index = 0; index < size; ++index)
        id += fmt::format("{:02x}", bytes[index]);
    return id;
}

std::map<std::uint64_t, std::string> SymbolFile::functionsAt(const std::set<std::uint64_t>& addresses) const {
    std::map<std::uint64_t, std::string> names;
    const int count = dwfl_module_getsymtab(module_);
    // Global symbols come last, and so win over their local aliases.
    for (int index = 1; index < count; ++index) {
        GElf_Sym symbol{};
        GElf_Addr address = 0;
        const char* name = dwfl_module_getsym_info(module_, index, &symbol, &address, nullptr, nullptr, nullptr);
        if (name && *name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && addresses.contains(symbol.st_value))
            names[symbol.st_value] = readable(name);
    }
    return names;
}

} // namespace weft
