// This file has the part of Engine that decides how a result's numbers become a picture, in a window or in a
// file.

#include <algorithm>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "engine/engine.hpp"

namespace cleave {
namespace {

/// Returns whether the result is computed from grids, so that the window must see its values to show them.
/// A picture counts as a grid if the chain's own kernel makes numbers of it: that is, if the chain says that
/// it reads numbers, or if the picture only stands in for them as a sample.
bool is_grid_result(const Request& request, const Node& result) {
    if (result.format != Format::Float || result.units.is_shifted()) return false;
    const Chain& chain = request.chain;
    const bool makes_numbers = (chain.input_kind != InputKind::Any || chain.sample) && result.is_computed() &&
                               !result.call().stage->is_in_library();
    return makes_numbers || std::ranges::none_of(request.inputs, &Input::is_picture);
}

/// Returns whether the user's last kernel has been built to store its result, so that it could be measured.
bool was_built_for_measuring(const Request& request, const Graph& graph) {
    const Node& result = graph.back();
    return is_grid_result(request, result) && result.is_users_stage() && !result.pass().range &&
           &range_origin(graph, result) == &result;
}

}  // namespace

/// Returns the plan for the window. Its last kernel writes straight to the screen, unless the picture must
/// first be stretched, converted, compared or marked, or that would take a second build of the kernel.
Plan Engine::plan_for_window(const Request& request, const Graph& whole, const Graph& graph,
                             const std::optional<Contrast>& contrast) {
    const Variant& variant = request.chain.variant(request.variant);
    ViewedPlan shown{{}, contrast.value_or(Contrast{}), screen_colours_of(request, whole, graph)};
    const auto other = compared_picture(request, whole, shown);
    if (!contrast && !other && shown.colours.side == 0 && !request.view_settings->marks &&
        !was_built_for_measuring(request, graph))
        return builder_.plan(request, graph, variant, request.sink);
    shown.plan = builder_.plan(request, graph, variant, Sink::Native);
    return with_view(std::move(shown), other, *request.view_settings,
                     plan_options(request, executor_.device(), request.sink), code());
}

/// Returns the range that a picture file maps from black to white, or nothing if it takes the result as it
/// is.
std::optional<Contrast> Engine::stretch_for_file(const Request& request, const Graph& graph) {
    const Format format = graph.back().format;
    const bool is_plain_numbers = is_data(format) || is_integer_format(format);
    if (request.file != FileKind::Picture || (is_plain_numbers && request.keeps_plain_numbers))
        return std::nullopt;
    // Vectors have no black or white, so even short ones are scaled to their range.
    if (format == Format::Float2) return ranges_.contrast_at(request, graph, graph.back());
    if (!is_integer_format(format) || !request.greatest_integer)
        return ranges_.stretch_at(request, graph, graph.back());
    const Range held{0, static_cast<double>(*request.greatest_integer)},
        range = ranges_.contrast_at(request, graph, graph.back()).range;
    if (range.low < held.low || range.high > held.high)
        throw Error(
            "'{}' has integers from {} to {}, and that --depth holds only 0 to {}; .npy and .tif hold "
            "them all without --depth",
            graph.back().name, range.low, range.high, held.high);
    return Contrast{held};
}

/// Returns the range that the window maps from black to white, or nothing if it shows the values as they are.
std::optional<Contrast> Engine::contrast_of(const Request& request, const Graph& graph) {
    const ViewSettings& view = request.view_settings.value();
    const Node& result = graph.back();
    if (view.contrast == ViewSettings::Contrast::Manual)
        return Contrast{
            {result.units.stored_value(view.manual.low), result.units.stored_value(view.manual.high)}};
    // A simulation's ranges are followed for all channels together.
    if (is_data(result.format) && view.channel && *view.channel < channels_of(result.format) &&
        states_of(graph).empty()) {
        const Graph picked = with_channel_picked(graph, *view.channel, catalogue_);
        return ranges_.contrast_at(request, picked, picked.back());
    }
    if (view.contrast == ViewSettings::Contrast::Automatic || result.format == Format::Float2)
        return ranges_.contrast_at(request, graph, result);
    if (!is_grid_result(request, result)) return ranges_.stretch_at(request, graph, result);
    // Unlike a file, the window also stretches values that the chain itself has moved outside 0..1.
    const Contrast contrast = ranges_.contrast_at(request, graph, result);
    return contrast.range.low >= 0 && contrast.range.high <= 1 ? std::nullopt : std::optional(contrast);
}

ScreenColours Engine::screen_colours_of(const Request& request, const Graph& whole, const Graph& graph) {
    const auto space = colour_of(request, whole, graph);
    return space ? screen_colours_.of(*space) : ScreenColours{};
}

/// Returns the plan for the snapshot or stage that the view compares with, if there is one.
std::optional<ViewedPlan> Engine::compared_picture(const Request& request, const Graph& whole,
                                                   const ViewedPlan& shown) {
    const ViewSettings& view = request.view_settings.value();
    if (view.comparison == ViewSettings::Comparison::None) return std::nullopt;
    if (view.against.empty()) {
        if (!view.snapshot) return std::nullopt;
        const Graph snapshot{{.source = InputRead{request.inputs.size()},
                              .size = view.snapshot->size,
                              .format = float_format(view.snapshot->channels, view.snapshot->is_data)}};
        return ViewedPlan{make_plan(snapshot, automatic_variant(), {}, code()), shown.contrast,
                          shown.colours};
    }
    if (!find_name(strings_of(whole, &Node::name), view.against)) return std::nullopt;
    const Graph graph = resolved_graph(request, whole, view.against);
    // Pictures of the same format share a contrast, so that the wipe shows no seam where their values agree.
    const bool has_same_format = graph.back().format == graph_up_to(whole, request.stage).back().format;
    return ViewedPlan{builder_.plan(request, graph, automatic_variant(), Sink::Native),
                      has_same_format ? shown.contrast : contrast_of(request, graph).value_or(Contrast{}),
                      screen_colours_of(request, whole, graph)};
}

}  // namespace cleave
