#include <fmt/format.h>

#include <algorithm>

#include "language/opencl_c/tokens.hpp"
#include "language/pass.hpp"

namespace cleave {
namespace {

/// Returns the declaration that the author probably meant, if the argument's name suggests a value that the
/// engine supplies, such as the width. An argument whose comment gives a default is taken to be a real
/// parameter.
std::string_view intended_declaration(const FunctionArgument& argument, Pass::Binding binding, bool plain) {
    if ((binding.role != Pass::Binding::Parameter && binding.role != Pass::Binding::Frame) ||
        argument.comment.starts_with('='))
        return {};
    const std::string name = lower_case(argument.name);
    if (is_in_word_list(name, "w nx cols columns width imagewidth image_width imgwidth img_width"))
        return "int width";
    if (is_in_word_list(name, "h ny rows height imageheight image_height imgheight img_height"))
        return "int height";
    if (is_in_word_list(name, "time itime u_time")) return "float time";
    return !plain && is_in_word_list(name, "i j col row px py") ? "int x, int y" : "";
}

}  // namespace

Diagnostics likely_mistakes(const Pass& pass, const LaunchSettings& launch_settings) {
    Diagnostics warnings = pass.warnings;
    const auto warn = [&](const SourceLocation& origin, const std::string& text) {
        warnings.push_back(warning_at(origin, text));
    };
    const Outline outline = outline_of(pass.source);
    const Function& function = *std::ranges::find(outline.functions, pass.name, &Function::name);
    for (std::size_t i = 0; i < function.arguments.size(); ++i) {
        const FunctionArgument& argument = function.arguments[i];
        const Pass::Binding binding = pass.bindings[i];
        if (const std::string_view intended = intended_declaration(argument, binding, pass.is_plain());
            !intended.empty())
            warn(argument.origin,
                 fmt::format("'{}' is {}; the picture's own goes only to `{}`", argument.name,
                             binding.role == Pass::Binding::Frame ? "the frame's number" : "a parameter",
                             intended));
    }
    if (!pass.is_plain()) return warnings;

    // Search the whole file, since a helper function may be the one that calls get_global_id.
    std::string code;
    for (const Token& token : tokenize(pass.source))
        if (token.kind != Token::Comment) code += token.text;
    const auto mentions = [&](std::string_view text) { return code.find(text) != std::string::npos; };
    if (!launch_settings.work_size && mentions("get_global_id(0)") && !mentions("get_global_id(1)") &&
        !mentions("get_group_id("))
        warn(
            pass.origin,
            R"(the launch is 2-D, and this reads only get_global_id(0); for a 1-D one add //@ work_size = ["width * height", 1])");
    const std::string_view body =
        std::string_view(pass.source).substr(function.offset, function.end - function.offset);
    const auto tokens = tokenize(body);
    if (!launch_settings.group_size && std::ranges::count(tokens, "barrier", &Token::text) > 0)
        warn(
            pass.origin,
            "the driver picks the size of the work-groups; if this needs one, add //@ group_size = [16, 16]");
    if (launch_settings.slices.value_or(false) && std::ranges::any_of(tokens, [](const Token& token) {
            return is_in_word_list(token.text, "get_group_id get_global_size get_num_groups");
        }))
        warn(pass.origin,
             "a slice has its own group numbers and size; with `slices`, go by get_global_id alone");
    if (std::ranges::any_of(tokens, [](const Token& token) {
            return is_in_word_list(token.text, "read_imageui read_imagei write_imageui write_imagei");
        }))
        warn(pass.origin, "images hold floats from 0 to 1, so use read_imagef and write_imagef");
    return warnings;
}

}  // namespace cleave
