#include "compiler/graph/figure_source.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <variant>

#include "core/error.hpp"

namespace cleave {
namespace {

bool is_library_stage(const Node& node, std::string_view names) {
    return node.is_computed() && node.call().stage->is_in_library() &&
           is_in_word_list(node.call().stage->name, names);
}

/// Returns the `colormap` whose colours a picture still has, or null. Any stage that is not listed here may
/// have changed what the colours mean.
const Node* colour_map_behind(const Graph& graph, std::size_t picture) {
    constexpr std::string_view keep_colours =
        "average average_next bilateral blend copy cubic gaussian median warp";
    std::set<std::size_t> seen;
    for (std::vector pending{picture}; !pending.empty();) {
        const Node& node = graph[pending.back()];
        const bool is_new = seen.insert(pending.back()).second;
        pending.pop_back();
        if (!is_new || !is_colour(node.format) || node.next()) continue;
        if (is_library_stage(node, "colormap")) return &node;
        if (is_library_stage(node, keep_colours))
            pending.insert(pending.end(), node.inputs.rbegin(), node.inputs.rend());
    }
    return nullptr;
}

/// Undoes stored_level.
Value true_level(Value value, const Units& units) {
    if (double* number = std::get_if<double>(&value)) *number = units.true_value(*number);
    if (Swing* swing = std::get_if<Swing>(&value))
        for (double* end : {swing->from.data(), swing->to.data()}) *end = units.true_value(*end);
    return value;
}

void take_mapping(StageUse& use, const Node& colour_map, const Units& units) {
    const std::vector<Parameter>& theirs = colour_map.pass().parameters;
    for (std::size_t i = 0; i < use.values.size(); ++i) {
        const Parameter& parameter = use.stage->parameters[i];
        const auto same = std::ranges::find(theirs, parameter.type, &Parameter::type);
        if (same == theirs.end()) continue;
        const Value& value = colour_map.values()[same - theirs.begin()];
        if (use.values[i] != parameter.default_value && stored_level(use.values[i], units) != value)
            throw Error("'{}' shows the colours of '{}', so set {} there", use.name, colour_map.stage_name,
                        same->name);
        use.values[i] = true_level(value, units);
    }
}

}  // namespace

bool is_figure(const StageUse& use) {
    return !use.stage->chain && std::ranges::any_of(use.stage->parameters, &Parameter::is_figure);
}

void prepare_figure(const Graph& graph, StageUse& use, std::vector<std::size_t>& inputs) {
    if (inputs.empty() || std::ranges::any_of(use.stage->passes, &Pass::is_plain))
        throw Error(use.stage->last().origin, "Figure is for pixel stages that take an Image to frame");
    for (const char* name : {"pixel_size", "origin", "text_size"})
        if (const Value* value = use.value_of(name); value != nullptr && can_move(*value))
            throw Error("{}.{} cannot change over time, as it sets the labels", use.name, name);
    if (const double* side = std::get_if<double>(use.value_of("pixel_size")); side != nullptr && *side < 0)
        throw Error("{}.pixel_size cannot be negative; set y_axis to turn the y axis round", use.name);
    const std::size_t picture = inputs.back();
    if (const Node* colour_map = colour_map_behind(graph, picture);
        colour_map != nullptr && use.stage->inputs.size() > 1) {
        // The origin has the same range as the colour map's input, which therefore need not be stored.
        const Node& values = range_origin(graph, graph[colour_map->inputs[0]]);
        take_mapping(use, *colour_map, values.units);
        inputs = {static_cast<std::size_t>(&values - graph.data()), picture};
    } else if (picture != inputs[0] && channels_of(graph[picture].format) == 1 &&
               graph[inputs[0]].units.is_shifted()) {
        throw Error(
            "the values of '{}' are so large or so close that '{}' cannot colour another input by them",
            use.inputs[0], use.name);
    }
}

void choose_paper(StageUse& use, Size output) {
    if (!use.size || (*use.size)[0].text != "width" || (*use.size)[1].text != "height") return;
    // The bar and the labels take more width than height. A wide picture has height to spare already.
    const auto [width, height] = output;
    const Size paper{std::max({width, std::min(width + height / 5, 3 * height / 2), 3 * height / 5}),
                     std::max(height, width / 3)};
    use.size = {{{std::to_string(paper.width)}, {std::to_string(paper.height)}}};
}

const Node& grid_behind(const Graph& graph, std::size_t picture, const Catalogue& catalogue) {
    for (const Node* grid = &graph[picture];;) {
        const Node* before = grid;
        while (!before->inputs.empty() && before->stage_name == grid->stage_name)
            before = &graph[before->inputs[0]];
        if (before->stage_name == grid->stage_name ||
            (before->size != grid->size && !is_library_stage(*grid, catalogue.defaults().resize)))
            return *grid;
        grid = before;
    }
}

}  // namespace cleave
