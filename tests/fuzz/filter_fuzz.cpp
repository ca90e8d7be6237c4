#include "core/filter/expression.hpp"
#include "core/queries/completion.hpp"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace weft;
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    try {
        Filter::parse(text);
    } catch (const FilterError& error) {
        if (error.place.offset + error.place.length > size || error.withCaret(text).empty())
            std::abort();
    }
    completeFilter(text, size / 2, {});
    completeFilter(text, size, {});
    if (size < Filter::maxLength / 8 && Filter::parse("comm == " + filterValue(text)).root()->values.front() != text)
        std::abort();
    return 0;
}
