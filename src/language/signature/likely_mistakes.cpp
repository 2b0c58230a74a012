#include "language/signature/likely_mistakes.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "language/signature/picture_arguments.hpp"
#include "language/signature/signature.hpp"

namespace cleave {
namespace {

/// Returns the name of the value that the author probably meant, if the argument's name suggests one that the
/// engine supplies.
std::string_view intended_value(const typed::Argument& argument) {
    std::string name = lower_case(argument.name);
    std::erase(name, '_');
    if (is_in_word_list(name, "w nx cols columns width imagewidth imgwidth")) return "width";
    if (is_in_word_list(name, "h ny rows height imageheight imgheight")) return "height";
    return is_in_word_list(name, "time itime utime") ? "time" : "";
}

/// Returns a guess at the value of an argument that acts as a size, to show in a message.
std::string_view likely_size(const Pass& pass, const typed::Argument& argument) {
    const std::string name = lower_case(argument.name);
    const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
    if (argument.type.ends_with('2')) return R"(["width", "height"])";
    if (has("height") || has("rows") || intended_value(argument) == "height") return R"("height")";
    if (has("width") || has("cols") || intended_value(argument) == "width") return R"("width")";
    if (has("pitch") || has("stride") || has("step")) return R"("3 * width")";
    return pass.usage.is_one_dimensional() ? R"("width * height")" : R"("width")";
}

/// Returns a warning about an argument that has neither a default nor a setting, and probably needs one.
std::optional<std::string> doubt_about(const Pass& pass, std::size_t index, const PassUse& use) {
    const typed::Argument& argument = pass.function().arguments[index];
    const Pass::Binding binding = pass.bindings[index];
    const bool is_frame = binding.role == Pass::Binding::Frame;
    if (binding.role == Pass::Binding::Sampler && pass.usage.arguments[index].samples_between_pixels &&
        !pass.samplers.contains(index))
        return fmt::format(
            R"('{0}' counts in pixels and takes the nearest; if the kernel expects more, add a line such as )"
            R"(//@ arguments = {{ {0} = "CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_LINEAR" }})",
            argument.name);
    if ((binding.role != Pass::Binding::Parameter && !is_frame) || argument.comment.starts_with('=') ||
        (!is_frame && pass.parameters[binding.index].has_stated_default))
        return std::nullopt;
    const bool is_set =
        !is_frame && use.values[binding.index] != pass.parameters[binding.index].default_value;
    const std::string_view role = is_frame ? "the frame's number" : "a parameter";
    const std::string_view intended = argument.points_into ? "" : intended_value(argument);
    const std::string line = pass.is_plain() ? fmt::format("//@ arguments = {{ {} = {} }}", argument.name,
                                                           likely_size(pass, argument))
                                             : "";
    if (intended == "time")
        return fmt::format("'{}' is {}; the picture's own goes only to `float time`", argument.name, role);
    if (!intended.empty())
        return fmt::format("'{}' is {}; the picture's own goes only to `int {}`{}{}", argument.name, role,
                           intended, pass.is_plain() ? ", or add " : "", line);
    if (!pass.is_plain() && is_in_word_list(lower_case(argument.name), "i j col row px py"))
        return fmt::format("'{}' is {}; the picture's own goes only to `int x, int y`", argument.name, role);
    if (!pass.is_plain() || is_set || is_in_word_list(argument.name, "frame index")) return std::nullopt;
    if (argument.points_into)
        return fmt::format(
            "'{0}' is a list with no default, so it holds a 1 and then zeros; give its numbers with "
            "//@ arguments = {{ {0} = [1, 2, 1] }}",
            argument.name);
    if (pass.usage.arguments[index].acts_as_size &&
        !is_floating(pass.module->types[pass.function().variables[index].type].scalar))
        return fmt::format(
            "'{}' is {}, but the kernel uses it like a size; if it is one, add a line such as {}",
            argument.name, is_frame ? role : "a parameter with no default", line);
    if (is_frame && !pass.function().arguments[index - 1].is_image())
        return fmt::format(
            "'{}' is {}, because it follows the output; for a parameter, give it a default, as // = 1",
            argument.name, role);
    return std::nullopt;
}

std::optional<std::string> doubt_about_pixels(const Pass& pass, std::size_t index, const PassUse& use) {
    const typed::Argument& argument = pass.function().arguments[index];
    const Pass::Binding binding = pass.bindings[index];
    if (binding.role != Pass::Binding::Input && binding.role != Pass::Binding::Output) return std::nullopt;
    const bool is_input = binding.role == Pass::Binding::Input;
    const PictureForm& form = is_input ? pass.input_forms[binding.index] : *pass.output;
    if (is_input && is_integer_format(form.format) && use.reads_picture[binding.index])
        return fmt::format(
            R"('{}' takes counts, so the picture is rounded to 0 and 1; add //@ layout = "rgba" for )"
            R"(a colour in each number, or "grey" for levels up to 255)",
            argument.name);
    if (form.storage == Storage::Image || use.launch_settings.work_size) return std::nullopt;
    const KernelUsage::Argument& usage = pass.usage.arguments[index];
    const std::int64_t pixel = bytes_per_pixel(form), stride = usage.stride.value_or(0),
                       row = usage.row_stride.value_or(0);
    if (!is_input && !usage.stride && row == pixel && use.width != use.height)
        return R"(the second axis of the launch runs along a row of the output; if the first counts its rows, )"
               R"(add //@ work_size = ["height", "width"], and for a transpose, //@ size = ["input_height", "input_width"] too)";
    if (!is_input && stride > 0 && row > 8 * stride && row / stride != use.width)
        return fmt::format(
            R"(the kernel writes rows of {0} pixels, and the picture is {1} wide; add a line such as //@ size = [{0}, {0}])",
            row / stride, use.width);
    if (pass.size || (is_input && pass.argument_with({Pass::Binding::InputWidth, binding.index})))
        return std::nullopt;
    if (form.is_float_buffer() && form.format == Format::Float &&
        (stride == 3 * pixel || stride == 4 * pixel))
        return fmt::format(
            R"('{0}' has one float for each pixel, and the kernel steps by {1}; for colour, add )"
            R"(//@ layout = {{ {0} = "{2}" }}, or for {1} pixels at a time, //@ work_size = ["width / {1}", "height"])",
            argument.name, stride / pixel, stride == 3 * pixel ? "rgb" : "rgba");
    if (is_input || stride <= 0 || stride == pixel || usage.row_stride_per_width != pixel)
        return std::nullopt;
    return fmt::format(R"(each work-item moves on by {} bytes, and a pixel of '{}' has {}; add )"
                       R"(//@ work_size = ["width * {} / {}", "height"])",
                       stride, argument.name, pixel, pixel, stride);
}

Strings doubts_about_launch(const Pass& pass, const PassUse& use) {
    const LaunchSettings& settings = use.launch_settings;
    Strings doubts;
    if (!settings.work_size && pass.usage.is_one_dimensional())
        doubts.emplace_back(
            R"(the launch is 2-D, and this reads only get_global_id(0); for a 1-D one add //@ work_size = ["width * height", 1])");
    if (pass.usage.uses_third_axis)
        doubts.emplace_back("a launch has two dimensions at most, so its third is always 0");
    if (!settings.group_size && pass.may_call("barrier work_group_barrier"))
        doubts.emplace_back(
            "the driver picks the size of the work-groups; if this needs one, add //@ group_size = [16, 16]");
    if (settings.slices.value_or(false) && pass.may_call("get_group_id get_global_size get_num_groups"))
        doubts.emplace_back(
            "a slice has its own group numbers and size; with `slices`, go by get_global_id alone");
    const bool has_ffmpeg_signature = pass.bindings.size() > 2 &&
                                      pass.bindings[0].role == Pass::Binding::Output &&
                                      pass.bindings[1].role == Pass::Binding::Frame;
    if (has_ffmpeg_signature && pass.usage.reads_only_red && !settings.planes)
        doubts.emplace_back(
            R"(this reads only the red channel; to run it once for each plane of YUV, as FFmpeg would, )"
            R"(add //@ planes = "yuv420p")");
    const std::string& result = pass.function().arguments[*pass.argument_with({Pass::Binding::Output})].name;
    for (const Pass::Scratch& other : pass.scratch)
        if (other.form && !settings.buffers.contains(other.name) && use.is_first_output)
            doubts.push_back(fmt::format("the result is '{}'; for the output '{}', use {}:{}", result,
                                         other.name, pass.file->path, other.name));
    return doubts;
}

}  // namespace

Diagnostics likely_mistakes(const Pass& pass, const PassUse& use) {
    Diagnostics warnings = pass.warnings;
    for (std::size_t i = 0; i < pass.bindings.size(); ++i)
        for (const auto& doubt :
             {doubt_about(pass, i, use), pass.is_plain() ? doubt_about_pixels(pass, i, use) : std::nullopt})
            if (doubt) warnings.push_back(warning_at(pass.function().arguments[i].origin, *doubt));
    if (pass.is_plain())
        for (const std::string& doubt : doubts_about_launch(pass, use))
            warnings.push_back(warning_at(pass.origin, doubt));
    return warnings;
}

}  // namespace cleave
