#include "compiler/codegen/axes_arguments.hpp"

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>

#include "compiler/plot/axes.hpp"
#include "compiler/plot/figure.hpp"

namespace cleave {
namespace {

/// Returns the values of a stage's RangeMin and RangeMax parameters, from whichever pass has them. Returns
/// nothing if either one swings, or widens as a simulation runs.
std::optional<Range> limits_of(const Graph& graph, const std::string& stage_name) {
    const double *low = nullptr, *high = nullptr;
    for (const Node& node : graph) {
        for (std::size_t i = 0; node.stage_name == stage_name && i < node.values().size(); ++i) {
            const Parameter::Type type = node.pass().parameters[i].type;
            if (node.call().widening.contains(i)) continue;
            if (type == Parameter::Type::RangeMin) low = std::get_if<double>(&node.values()[i]);
            if (type == Parameter::Type::RangeMax) high = std::get_if<double>(&node.values()[i]);
        }
    }
    return low != nullptr && high != nullptr ? std::optional(Range{*low, *high}) : std::nullopt;
}

void append_floats(argument::Data& data, std::span<const float> numbers) {
    for (const float number : numbers) data.words.push_back(std::bit_cast<std::uint32_t>(number));
}

/// Returns the offset and the length of each row of a mask, and then the coverage of all its rows.
std::pair<argument::Data, argument::Data> packed_mask(const TextMask& mask) {
    argument::Data rows{std::vector<std::uint32_t>(2 * static_cast<std::size_t>(mask.size.height))};
    argument::Data ink{{0}};  // OpenCL does not allow an empty buffer
    for (const auto& [y, row] : mask.rows) {
        rows.words[2 * static_cast<std::size_t>(y)] = static_cast<std::uint32_t>(ink.words.size());
        rows.words[2 * static_cast<std::size_t>(y) + 1] = static_cast<std::uint32_t>(row.size());
        append_floats(ink, row);
    }
    return {std::move(rows), std::move(ink)};
}

std::string label_font(const LaunchContext& context) {
    return context.code.catalogue().read(std::string(built_in_prefix) + "fonts/sans");
}

/// Reads a figure's settings from the parameters that have their names. A stage may leave any of them out.
FigureSettings figure_settings_of(const Graph& graph, const Node& node) {
    const auto read = [&]<class T>(std::string_view name, const T& otherwise) {
        const T* value = std::get_if<T>(find_value(graph, node.stage_name, name));
        return value != nullptr ? *value : otherwise;
    };
    const auto text = [&](std::string_view name) { return read(name, std::string()); };
    const std::vector<double> origin = read("origin", NumberList{{0, 0}, 2}).values;
    return {.title = text("title"),
            .label = text("label"),
            .unit = text("unit"),
            .x_label = text("x_label"),
            .y_label = text("y_label"),
            .length_unit = text("length_unit"),
            .has_axes = text("axes") == "on",
            .has_scale_bar = text("scale_bar") == "on",
            .y_rises = text("y_axis") == "up",
            .pixel_size = read("pixel_size", 0.0),
            .origin = {origin.front(), origin.back()},
            .text_size = read("text_size", 1.0),
            .limits = limits_of(graph, node.stage_name)};
}

}  // namespace

std::vector<LaunchContext::Part> axes_arguments(const LaunchContext& context, const Node& node,
                                                bool is_labelled) {
    const Axes axes = lay_out_axes(*node.call().plot_data, limits_of(context.graph, node.stage_name),
                                   is_labelled ? label_font(context) : "");
    argument::Data places, rules;
    append_floats(places, axes.places);
    append_floats(rules, axes.rules);
    auto [rows, ink] = packed_mask(axes.ink);
    return {{"_left", "int", axes.left},
            {"_right", "int", axes.right},
            {"_top", "int", axes.top},
            {"_bottom", "int", axes.bottom},
            {"_strip_end", "int", axes.strip_end},
            {"_start", "int", axes.start},
            {"_end", "int", axes.end},
            {"_foot", "float", axes.foot},
            {"_head", "float", axes.head},
            {"_zoom", "float", axes.zoom},
            {"_places", "global const float*", std::move(places)},
            {"_rules", "global const float*", std::move(rules)},
            {"_ink_rows", "global const int*", std::move(rows)},
            {"_ink", "global const float*", std::move(ink)}};
}

std::vector<LaunchContext::Part> figure_arguments(const LaunchContext& context, const Node& node,
                                                  bool wants_bar) {
    FigureSettings settings = figure_settings_of(context.graph, node);
    settings.has_bar = wants_bar && node.call().plot_data->has_values;
    const Figure figure = lay_out_figure(*node.call().plot_data, settings, label_font(context));
    auto [rows, ink] = packed_mask(figure.ink);
    return {{"_left", "int", figure.picture.left},
            {"_right", "int", figure.picture.right},
            {"_top", "int", figure.picture.top},
            {"_bottom", "int", figure.picture.bottom},
            {"_bar_left", "int", figure.bar.left},
            {"_bar_right", "int", figure.bar.right},
            {"_bar_top", "int", figure.bar.top},
            {"_bar_bottom", "int", figure.bar.bottom},
            {"_line", "int", figure.line},
            {"_ink_rows", "global const int*", std::move(rows)},
            {"_ink", "global const float*", std::move(ink)}};
}

}  // namespace cleave
