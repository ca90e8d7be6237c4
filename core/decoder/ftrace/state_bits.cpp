#include "core/decoder/ftrace/state_bits.hpp"

#include <event-parse.h>

#include <cstdlib>

namespace weft::ftrace {

namespace {

/// Nothing for a name that the kernel did not resolve.
std::optional<std::uint64_t> numberIn(const char* text) {
    if (text == nullptr)
        return std::nullopt;
    char* end = nullptr;
    const std::uint64_t number = std::strtoull(text, &end, 0);
    return end != text ? std::optional(number) : std::nullopt;
}

bool isOperation(const tep_print_arg* term, std::string_view name) {
    return term != nullptr && term->type == TEP_PRINT_OP && term->op.op != nullptr && term->op.op == name;
}

std::optional<std::uint64_t> constantOf(const tep_print_arg* term) {
    if (term == nullptr)
        return std::nullopt;
    if (term->type == TEP_PRINT_ATOM)
        return numberIn(term->atom.atom);
    if (term->type == TEP_PRINT_TYPE)
        return constantOf(term->typecast.item);
    if (term->type != TEP_PRINT_OP)
        return std::nullopt;
    const std::optional<std::uint64_t> left = constantOf(term->op.left);
    const std::optional<std::uint64_t> right = constantOf(term->op.right);
    if (!left || !right)
        return std::nullopt;
    if (isOperation(term, "|"))
        return *left | *right;
    if (isOperation(term, "+"))
        return *left + *right;
    if (isOperation(term, "-"))
        return *left - *right;
    if (isOperation(term, "<<") && *right < 64)
        return *left << *right;
    return std::nullopt;
}

/// The mask in `REC->prev_state & MASK ? "+" : ""`.
std::optional<std::uint64_t> preemptionMask(const tep_print_arg* term) {
    if (!isOperation(term, "?") || !isOperation(term->op.left, "&") || !isOperation(term->op.right, ":"))
        return std::nullopt;
    const tep_print_arg* shown = term->op.right->op.left;
    const bool showsPlus = shown != nullptr && shown->type == TEP_PRINT_ATOM && shown->atom.atom != nullptr &&
                           std::string_view(shown->atom.atom) == "+";
    return showsPlus ? constantOf(term->op.left->op.right) : std::nullopt;
}

void collect(const tep_print_arg* term, std::vector<BitName>& bits) {
    if (term == nullptr)
        return;
    if (term->type == TEP_PRINT_FLAGS) {
        for (const tep_print_flag_sym* flag = term->flags.flags; flag != nullptr; flag = flag->next)
            if (const std::uint64_t mask = numberIn(flag->value).value_or(0); mask != 0 && flag->str != nullptr)
                bits.push_back({flag->str, mask});
    } else if (const std::optional<std::uint64_t> mask = preemptionMask(term)) {
        bits.push_back({"+", *mask});
    } else if (term->type == TEP_PRINT_OP) {
        collect(term->op.left, bits);
        collect(term->op.right, bits);
    }
}

} // namespace

std::vector<BitName> stateBitsOf(const tep_event& event) {
    std::vector<BitName> bits;
    if ((event.flags & TEP_EVENT_FL_FAILED) == 0)
        for (const tep_print_arg* term = event.print_fmt.args; term != nullptr; term = term->next)
            collect(term, bits);
    return bits;
}

} // namespace weft::ftrace
