#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "language/signature/picture_arguments.hpp"

namespace cleave {
namespace {

/// Reads a sampler as a kernel would declare it, such as "CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_LINEAR".
SamplerSettings sampler_of(const toml::node& value) {
    const Strings flags{"CLK_ADDRESS_CLAMP_TO_EDGE",   "CLK_ADDRESS_CLAMP", "CLK_ADDRESS_REPEAT",
                        "CLK_ADDRESS_MIRRORED_REPEAT", "CLK_ADDRESS_NONE",  "CLK_NORMALIZED_COORDS_TRUE",
                        "CLK_NORMALIZED_COORDS_FALSE", "CLK_FILTER_LINEAR", "CLK_FILTER_NEAREST"};
    SamplerSettings sampler;
    const std::string text = with_location(value, [&] { return value_text(value); });
    for (const std::string_view word : split(text, "| ")) {
        const std::size_t flag =
            with_location(value, [&] { return require_name(flags, word, "sampler flag"); });
        if (flag <= static_cast<std::size_t>(SamplerSettings::Edge::Mirrored))
            sampler.edge = static_cast<SamplerSettings::Edge>(flag);
        sampler.is_normalised |= flags[flag] == "CLK_NORMALIZED_COORDS_TRUE";
        sampler.is_linear |= flags[flag] == "CLK_FILTER_LINEAR";
    }
    if (sampler.edge >= SamplerSettings::Edge::Wrapped && !sampler.is_normalised)
        fail_at(value, "a sampler that repeats needs CLK_NORMALIZED_COORDS_TRUE");
    return sampler;
}

/// Decides what a plain kernel's arguments are, from their types, from what the kernel does with them, and
/// from its `//@` keys.
class KernelBinder {
public:
    KernelBinder(Pass& pass, const SignatureKeys& keys, const Strings& tables)
        : pass_(pass), arguments_(pass.function().arguments), keys_(keys), tables_(tables) {}

    void bind(std::string_view wanted_output) {
        require_known_names();
        const auto first_output = choose_output({});
        const auto output = wanted_output.empty() ? first_output : choose_output(wanted_output);
        if (!output)
            throw Error(
                pass_.origin,
                "'{}' has no output; give it a write_only image2d_t, a global float* or a global float4*",
                pass_.name);
        pass_.output = form_of(pass_, *output, keys_);
        pass_.returns = is_integer_format(pass_.output->format) ? Format::Float : pass_.output->format;
        for (std::size_t i = 0; i < arguments_.size(); ++i)
            pass_.bindings.push_back(i == output ? Binding{Binding::Output}
                                                 : binding_of(i, i == *first_output + 1));
        if (keys_.in_place && pass_.inputs.empty()) add_picture(*output);
    }

private:
    using Binding = Pass::Binding;

    void require_known_names() const {
        const Strings names = strings_of(arguments_, &typed::Argument::name);
        if (keys_.arguments != nullptr && !keys_.arguments->is_table())
            fail_at(*keys_.arguments, R"('arguments' takes a value for each, as { n = "width * height" })");
        for (const toml::node* key : {keys_.layout, keys_.white, keys_.arguments})
            if (key != nullptr && key->is_table())
                for (const auto& [name, value] : *key->as_table())
                    if (std::ranges::count(names, name.str()) == 0)
                        fail_at(value, unknown_name("argument", name.str(), names));
    }

    bool has_stated_size(std::size_t i) const {
        return value_for(keys_.buffers, arguments_[i].name) != nullptr;
    }

    /// A pointer without `const` is an input all the same, if the kernel only reads through it.
    bool is_writable(std::size_t i) const {
        const typed::Argument& argument = arguments_[i];
        if (argument.is_image()) return argument.is_write_only;
        const KernelUsage::Argument& use = pass_.usage.arguments[i];
        return argument.points_into == typed::AddressSpace::Global && !argument.is_read_only &&
               (use.is_written || !use.is_read || has_stated_size(i));
    }

    /// Floats are preferred to counts, and counts to anything else, since a kernel often keeps those beside
    /// its result. Pairs of floats come last, since they are more often points than pixels.
    std::optional<std::size_t> choose_output(std::string_view wanted) const {
        const auto rank = [&](std::size_t i) {
            const std::string& type = arguments_[i].type;
            return is_in_word_list(type, "image2d_t float float4") ? 0
                   : is_in_word_list(type, "int uint")             ? 1
                   : type == "float2"                              ? 3
                                                                   : 2;
        };
        std::optional<std::size_t> best;
        for (std::size_t i = 0; i < arguments_.size(); ++i)
            if (is_writable(i) && can_hold_pixels(pass_, i) &&
                (wanted.empty() || arguments_[i].name == wanted) && (!best || rank(i) < rank(*best)))
                best = i;
        return best;
    }

    Binding binding_of(std::size_t i, bool follows_output) {
        const typed::Argument& argument = arguments_[i];
        if (const toml::node* value = value_for(keys_.arguments, argument.name)) return add_stated(i, *value);
        if (argument.is_image() || argument.points_into) return add_memory(i);
        if (argument.is("sampler_t")) return {Binding::Sampler};
        if (const auto supplied_value = supplied_binding(argument, true)) return *supplied_value;
        for (std::size_t input = 0; input < pass_.inputs.size() && is_integer(argument); ++input) {
            if (argument.name == pass_.inputs[input] + "_width") return {Binding::InputWidth, input};
            if (argument.name == pass_.inputs[input] + "_height") return {Binding::InputHeight, input};
        }
        // FFmpeg's example kernels call the frame number `index`, and FFmpeg also passes it to a signed int.
        const bool is_frame = (argument.is("uint") && !argument.comment.starts_with('=')) ||
                              (argument.is("int") && argument.name == "index" && argument.comment.empty());
        return follows_output && is_frame ? Binding{Binding::Frame} : add_parameter(pass_, argument, tables_);
    }

    /// Binds an argument that the key `arguments` names: a list gets its default, and a number its
    /// expression.
    Binding add_stated(std::size_t i, const toml::node& value) {
        typed::Argument argument = arguments_[i];
        if (argument.is("sampler_t")) {
            pass_.samplers[i] = sampler_of(value);
            return {Binding::Sampler};
        }
        if (argument.points_into) {
            argument.comment = fmt::format("= ({})", value_text(value));
            pass_.parameters.push_back(parameter_of(argument, tables_));
            return {Binding::Parameter, pass_.parameters.size() - 1};
        }
        std::vector<Expression>& components = pass_.computed.emplace_back();
        if (const toml::array* several = value.as_array())
            for (const toml::node& each : *several) components.push_back(expression_of(each, argument.name));
        else
            components.push_back(expression_of(value, argument.name));
        const typed::Type& type = pass_.module->types[pass_.function().variables[i].type];
        if (!type.is_number() || type.count != components.size())
            fail_at(value, fmt::format("'{}' is of type {}, and is given {} number(s)", argument.name,
                                       argument.type, components.size()));
        return {Binding::Computed, pass_.computed.size() - 1};
    }

    Binding add_memory(std::size_t i) {
        const typed::Argument& argument = arguments_[i];
        if (argument.is_image() && !argument.is_read_only && !argument.is_write_only)
            throw Error(argument.origin, "cannot supply '{}'; an image must be read_only or write_only",
                        argument.name);
        if (argument.points_into == typed::AddressSpace::Local || is_writable(i)) return add_scratch(i);
        const bool is_list =
            (argument.points_into == typed::AddressSpace::Constant && argument.type != "float4" &&
             value_for(keys_.layout, argument.name) == nullptr) ||
            argument.comment.starts_with('=');
        return !argument.is_image() && is_list ? add_parameter(pass_, argument, tables_) : add_picture(i);
    }

    Binding add_picture(std::size_t i) {
        pass_.input_forms.push_back(form_of(pass_, i, keys_));
        return add_input(pass_, arguments_[i]);
    }

    Binding add_scratch(std::size_t i) {
        const typed::Argument& argument = arguments_[i];
        const KernelUsage::Argument& use = pass_.usage.arguments[i];
        const bool is_local = argument.points_into == typed::AddressSpace::Local;
        const bool is_output = argument.is_image() || (!is_local && !has_stated_size(i) && !use.is_read &&
                                                       use.stride > 0 && can_hold_pixels(pass_, i));
        pass_.scratch.push_back({argument.name, argument.is_image() ? 0 : element_bytes(pass_, i), is_local,
                                 is_output ? std::optional(form_of(pass_, i, keys_)) : std::nullopt});
        return {Binding::Scratch, pass_.scratch.size() - 1};
    }

    Pass& pass_;
    const std::vector<typed::Argument>& arguments_;
    const SignatureKeys& keys_;
    const Strings& tables_;
};

/// Returns the launch of a one-dimensional kernel that writes each element or each pixel of its output once.
std::optional<ExpressionPair> evident_work_size(const Pass& pass) {
    if (!pass.usage.is_one_dimensional() || pass.output->storage == Storage::Image) return std::nullopt;
    const std::size_t output = *pass.argument_with({Pass::Binding::Output});
    const auto stride = pass.usage.arguments[output].stride;
    const std::int64_t pixel = bytes_per_pixel(*pass.output);
    if (!(stride > 0) || pixel % *stride != 0) return std::nullopt;
    return ExpressionPair{
        {{fmt::format("width * height * {}", pixel / *stride), pass.origin}, {"1", pass.origin}}};
}

}  // namespace

void bind_kernel(Pass& pass, const SignatureKeys& keys, std::string_view output, const Strings& tables) {
    if (std::ranges::any_of(pass.module->source_map.needing_helpers,
                            [&](typed::Span span) { return span.contains(pass.function().span.begin); }) &&
        pass.function().span.size() > 0)
        throw CodeError(pass.origin,
                        "'{}' is a plain kernel, so it cannot use the types and helpers of a pixel stage",
                        pass.name);
    pass.usage = usage_of(*pass.module, pass.function_index);
    KernelBinder(pass, keys, tables).bind(output);
    pass.launch_settings.work_size = evident_work_size(pass);
    if (const auto& group = pass.function().group_size)
        pass.launch_settings.group_size = {
            {{std::to_string((*group)[0]), pass.origin}, {std::to_string((*group)[1]), pass.origin}}};
    pass.depends_on_work_groups =
        pass.function().group_size ||
        pass.may_call(
            "get_local_ get_enqueued_ get_group_id get_num_ get_global_size get_global_offset get_sub_group "
            "get_max_sub_group sub_group_ work_group_ async_work_group_");
}

}  // namespace cleave
