#include "language/pass.hpp"

#include <algorithm>

namespace cleave {

bool Pass::may_call(std::string_view prefixes) const {
    return std::ranges::any_of(module->built_ins_of(function_index), [&](const std::string& called) {
        return std::ranges::any_of(split(prefixes, " "),
                                   [&](std::string_view start) { return called.starts_with(start); });
    });
}

std::optional<std::size_t> Pass::argument_with(Binding binding) const {
    const auto found = std::ranges::find(bindings, binding);
    return found == bindings.end() ? std::nullopt : std::optional<std::size_t>(found - bindings.begin());
}

bool Pass::has_other_output(std::string_view output_name) const {
    return std::ranges::any_of(scratch,
                               [&](const Scratch& each) { return each.form && each.name == output_name; });
}

std::string Pass::own_source() const {
    std::string source = file->source;
    if (is_plain()) {
        for (const typed::Span span : module->source_map.needing_helpers) blank_out(source, span);
        return source;
    }
    for (const typed::Function& other : module->functions)
        if (other.role != typed::Function::Role::Helper && &other != &function())
            blank_out(source, other.span);
    return source;
}

std::string Pass::source_for_driver() const {
    std::string source = file->source;
    for (const typed::Span span : module->source_map.needing_helpers)
        module->source_map.blank_out_code(source, span);
    for (const typed::Span type : module->source_map.size_arguments)
        source.replace(type.begin, type.size(), "ulong ");
    std::size_t inserted = 0;
    for (const std::size_t begin : module->source_map.unmarked_constants) {
        constexpr std::string_view keyword = "constant ";
        if (source[begin + inserted] == ' ') continue;
        source.insert(begin + inserted, keyword);
        inserted += keyword.size();
    }
    return source;
}

}  // namespace cleave
