#include "compiler/graph/picture_kinds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/analysis/input_reads.hpp"
#include "compiler/analysis/stage_analyses.hpp"
#include "core/error.hpp"

namespace cleave {
namespace {

/// Returns what a helper needs, if it cannot read a picture of that format. `pixel` is the type of `Pixel`.
std::optional<std::string> unmet_need(const std::string& helper, Format given, Format pixel) {
    const auto unless = [](bool fits, const std::string& need) {
        return fits ? std::nullopt : std::optional(need);
    };
    if (helper == "at" && is_data(pixel))
        return unless(given == pixel || channels_of(given) == 1,
                      in_words(pixel) + ", like its first input, or one channel");
    if (is_in_word_list(helper, "at value_at colour_at rgba8_at"))
        return unless(!is_data(given), "colour or one channel");
    if (helper == "float2_at") return unless(given == Format::Float2, in_words(Format::Float2));
    // An array with three or four channels opens as colour, so its numbers can be read as they are.
    if (helper == "float3_at")
        return unless(given == Format::Float3 || is_colour(given), in_words(Format::Float3));
    if (helper == "data4_at")
        return unless(given == Format::Data4 || is_colour(given), in_words(Format::Data4));
    if (helper == "int_at" || helper == "uint_at") return unless(channels_of(given) == 1, "one channel");
    return std::nullopt;
}

std::optional<std::string> unmet_need(const PictureForm& form, Format given) {
    if (form.format == given || (!is_data(form.format) && !is_data(given))) return std::nullopt;
    const auto is_unused = [](char letter) { return letter == 'x'; };
    const auto numbers = form.packing ? std::ssize(form.packing->channels) -
                                            std::ranges::count_if(form.packing->channels, is_unused)
                                      : channels_of(form.format);
    const bool has_floats = !form.packing || is_floating(form.packing->scalar);
    if (is_data(given) ? has_floats && numbers == channels_of(given) : is_colour(given) && numbers > 2)
        return std::nullopt;
    return in_words(form.format);
}

Error wrong_kind(const Node& reader, std::size_t slot, const Node& source, const std::string& need) {
    const std::string message = fmt::format(
        "'{}' gives {}, but '{}' reads '{}' as {}{}", source.name, in_words(source.format), reader.name,
        reader.pass().inputs[slot], need,
        is_data(source.format) ? "; the stages `channel`, `magnitude` and `vectors` make a picture of data"
                               : "");
    return reader.is_users_stage() ? Error(reader.pass().origin, "{}", message) : Error("{}", message);
}

/// Throws if the function does not compile for its first input, but would for another kind of picture. Errors
/// between colour and one channel are left to the compiler, whose message is the clearer one.
void require_fitting_pixel(const Node& node, const Node& first, const TypedPass& typed,
                           const Catalogue& catalogue) {
    for (const Format other : {Format::Float4, Format::Float, Format::Float2, Format::Float3}) {
        if (!typed_pass(node.pass(), other, catalogue).is_valid()) continue;
        if (!is_data(other) && !is_data(first.format)) return;
        const Diagnostics diagnostics = typed.diagnostics();
        const Diagnostic& cause =
            *std::ranges::find(diagnostics, Diagnostic::Severity::Error, &Diagnostic::severity);
        throw CodeError(cause.location, "'{}' gives {}, but '{}' is written for {}: {}", first.name,
                        in_words(first.format), node.name, in_words(other), cause.message);
    }
}

}  // namespace

void require_right_kinds(const Graph& graph, const Node& node, const Catalogue& catalogue) {
    const Pass& pass = node.pass();
    for (std::size_t slot = 0; slot < node.inputs.size() && pass.is_plain(); ++slot)
        if (const auto need = unmet_need(pass.input_forms[slot], graph[node.inputs[slot]].format))
            throw wrong_kind(node, slot, graph[node.inputs[slot]], *need);
    if (pass.is_plain() || node.inputs.empty()) return;
    const bool has_data =
        std::ranges::any_of(node.inputs, [&](std::size_t input) { return is_data(graph[input].format); });
    // Parsing a built-in stage again would slow the start of every chain.
    if (!has_data && !node.is_users_stage() && !pass.may_call("float2_at float3_at data4_at int_at uint_at"))
        return;
    const TypedPass typed = typed_pass(graph, node, catalogue);
    if (!typed.is_valid()) return require_fitting_pixel(node, graph[node.inputs[0]], typed, catalogue);
    const auto helpers = helpers_reading(*typed.module, *typed.function);
    for (std::size_t slot = 0; slot < std::min(helpers.size(), node.inputs.size()); ++slot)
        for (const std::string& helper : helpers[slot])
            if (const auto need = unmet_need(helper, graph[node.inputs[slot]].format,
                                             pixel_format(graph[node.inputs[0]].format)))
                throw wrong_kind(node, slot, graph[node.inputs[slot]], *need);
}

bool reads_only_integers(const Stage& stage, const std::string& input, const Catalogue& catalogue) {
    bool is_read = false;
    for (const auto& pass : stage.passes) {
        const std::size_t slot = std::ranges::find(pass->inputs, input) - pass->inputs.begin();
        if (slot == pass->inputs.size()) continue;
        if (pass->is_plain()) {
            if (!is_integer_format(pass->input_forms[slot].format)) return false;
            is_read = true;
            continue;
        }
        const TypedPass typed = typed_pass(*pass, Format::Float, catalogue);
        if (!typed.is_valid()) return false;
        const auto helpers = helpers_reading(*typed.module, *typed.function);
        for (const std::string& helper : helpers.at(slot)) {
            if (helper != "int_at" && helper != "uint_at") return false;
            is_read = true;
        }
    }
    return is_read;
}

}  // namespace cleave
