#include "language/stage.hpp"

#include <fmt/ranges.h>

#include "core/error.hpp"

namespace cleave {
namespace {

/// Returns the parameters whose names end in a dot and `wanted`.
Strings qualified_names(const Stage& stage, std::string_view wanted) {
    Strings names = strings_of(stage.parameters, &Parameter::name);
    std::erase_if(names, [&](const std::string& name) {
        return !lower_case(name).ends_with('.' + lower_case(wanted));
    });
    return names;
}

}  // namespace

StageFile read_stage_file(const std::string& path, const ReadText& read) {
    return {read(path), {path, expand_includes(path, read)}};
}

std::optional<std::size_t> Stage::find_pass(std::string_view result) const {
    for (std::size_t i = 0; i < passes.size(); ++i)
        if (passes[i]->is_called(result)) return i;
    return std::nullopt;
}

std::optional<std::size_t> Stage::coarser_pass(std::string_view input) const {
    if (!levels || !input.ends_with(coarser_suffix)) return std::nullopt;
    return find_pass(input.substr(0, input.size() - coarser_suffix.size()));
}

std::optional<std::size_t> Stage::find_parameter(std::string_view wanted) const {
    const Strings names = strings_of(parameters, &Parameter::name);
    if (const auto index = find_name(names, wanted)) return index;
    const Strings qualified = qualified_names(*this, wanted);
    return qualified.size() == 1 ? find_name(names, qualified[0]) : std::nullopt;
}

std::size_t Stage::parameter_index(std::string_view wanted) const {
    if (const auto index = find_parameter(wanted)) return *index;
    if (const Strings qualified = qualified_names(*this, wanted); !qualified.empty())
        throw Error("'{}' could mean {}; say which", wanted, fmt::join(qualified, " or "));
    throw Error("{}", unknown_name("parameter", wanted, strings_of(parameters, &Parameter::name)));
}

}  // namespace cleave
