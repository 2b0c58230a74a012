#include "compiler/codegen/axes_arguments.hpp"

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "compiler/plot/axes.hpp"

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

}  // namespace

std::vector<LaunchContext::Part> axes_arguments(const LaunchContext& context, const Node& node,
                                                bool is_labelled) {
    const Axes axes = lay_out_axes(
        *node.call().plot_data, limits_of(context.graph, node.stage_name),
        is_labelled ? context.code.catalogue().read(std::string(built_in_prefix) + "fonts/sans") : "");
    argument::Data places, rules, ink{{0}};  // OpenCL does not allow an empty buffer
    argument::Data rows{std::vector<std::uint32_t>(2 * static_cast<std::size_t>(axes.ink.size.height))};
    append_floats(places, axes.places);
    append_floats(rules, axes.rules);
    for (const auto& [y, row] : axes.ink.rows) {
        rows.words[2 * static_cast<std::size_t>(y)] = static_cast<std::uint32_t>(ink.words.size());
        rows.words[2 * static_cast<std::size_t>(y) + 1] = static_cast<std::uint32_t>(row.size());
        append_floats(ink, row);
    }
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

}  // namespace cleave
