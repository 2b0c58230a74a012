#include "compiler/analysis/stage_analyses.hpp"

#include <algorithm>

#include "chain/values.hpp"
#include "compiler/lanes/entry.hpp"
#include "core/mapped.hpp"
#include "plan/pixel_access.hpp"

namespace cleave {
namespace {

/// Every move of a slider may add an answer, so the answers are forgotten when there are this many.
constexpr std::size_t max_answers = 1024;

Format pixel_format_of(const Graph& graph, const Node& node) {
    return node.inputs.empty() ? Format::Float4 : pixel_format(graph[node.inputs[0]].format);
}

/// Returns what is known of each number that a parameter gives its function.
std::vector<Interval> intervals_of(const Parameter& parameter, const Value* value) {
    const typed::Scalar scalar = parameter.scalar.whole ? typed::Scalar::Long : typed::Scalar::Float;
    const auto rounded = [&](Range range) {
        if (parameter.scalar.whole) range = {std::floor(range.low), std::ceil(range.high)};
        return converted({range}, scalar, scalar);
    };
    const auto* list = std::get_if<NumberList>(value);
    if (parameter.type == Parameter::Type::Weights && list != nullptr)
        return {
            {},
            Interval::exactly(static_cast<double>(list->columns)),
            Interval::exactly(static_cast<double>(list->values.size()) / static_cast<double>(list->columns))};
    if (!parameter.can_swing() || parameter.is_level()) return {};
    std::vector<Interval> components(parameter.components, rounded(parameter.limits()));
    for (std::size_t i = 0; i < components.size() && value != nullptr; ++i) {
        if (const auto* number = std::get_if<double>(value)) components[i] = rounded({*number, *number});
        if (list != nullptr && i < list->values.size())
            components[i] = rounded({list->values[i], list->values[i]});
        if (const auto range = range_of_moving(parameter, *value)) components[i] = rounded(*range);
    }
    return components;
}

KnownArgument known_argument(const Graph& graph, const Node& node, Pass::Binding binding,
                             StageAnalyses::Values values) {
    using enum StageAnalyses::Values;
    const auto side = [&](int actual) {
        constexpr int usual_side = 1024;
        return values == Any ? Interval{{1, max_side}}
                             : Interval::exactly(values == Default ? usual_side : actual);
    };
    switch (binding.role) {
        case Pass::Binding::X: return {{Interval{{0, 0}, Interval::Axis::X}}};
        case Pass::Binding::Y: return {{Interval{{0, 0}, Interval::Axis::Y}}};
        case Pass::Binding::Width: return {{side(node.size.width)}};
        case Pass::Binding::Height: return {{side(node.size.height)}};
        case Pass::Binding::Input: {
            const Size size = graph[node.inputs[binding.index]].size;
            return {{side(size.width), side(size.height)}, true};
        }
        case Pass::Binding::Parameter: {
            const Parameter& parameter = node.pass().parameters[binding.index];
            return {intervals_of(parameter, values == Any       ? nullptr
                                            : values == Default ? &parameter.default_value
                                                                : &node.values()[binding.index])};
        }
        default: return {};
    }
}

std::vector<KnownArgument> known_arguments(const Graph& graph, const Node& node,
                                           StageAnalyses::Values values) {
    return mapped(node.pass().bindings,
                  [&](Pass::Binding binding) { return known_argument(graph, node, binding, values); });
}

std::optional<std::size_t> weight_in_lanes(const typed::Module& module, const Pass& pass) try {
    lanes::Program program(module, {});
    return lanes::entry_for(program, pass, lanes::Access::Lanes).weight;
} catch (const lanes::Obstacle&) {
    return std::nullopt;
}

}  // namespace

TypedPass typed_pass(const Pass& pass, Format pixel, const Catalogue& catalogue) {
    ParseRequest request = *pass.file;
    request.pixel = type_name(pixel);
    const auto module = pass.is_plain() ? pass.module : catalogue.parser().parse(request);
    return {module, module->find_entry(pass.function().name)};
}

TypedPass typed_pass(const Graph& graph, const Node& node, const Catalogue& catalogue) {
    return typed_pass(node.pass(), pixel_format_of(graph, node), catalogue);
}

std::vector<InputFootprint> StageAnalyses::footprints(const Graph& graph, const Node& node, Values values) {
    if (node.inputs.empty()) return {};
    const std::vector<KnownArgument> arguments = known_arguments(graph, node, values);
    const auto key = key_of<Key>(node.pass(), pixel_format_of(graph, node), arguments);
    if (const auto known = footprints_.find(key); known != footprints_.end()) return known->second;
    if (footprints_.size() == max_answers) footprints_.clear();
    const TypedPass typed = typed_pass(graph, node, catalogue_);
    return footprints_[key] = typed.is_valid() ? infer_footprints(*typed.module, *typed.function, arguments)
                                               : std::vector(node.inputs.size(), InputFootprint::anywhere());
}

bool StageAnalyses::is_pointwise(const Graph& graph, const Node& node) {
    return !node.pass().is_plain() &&
           std::ranges::all_of(footprints(graph, node, Values::Any), &InputFootprint::is_pointwise);
}

StageAnalyses::CodeFacts StageAnalyses::facts_of(const Graph& graph, const Node& node) {
    const auto key = key_of<Key>(node.pass(), pixel_format_of(graph, node));
    if (const auto known = facts_.find(key); known != facts_.end()) return known->second;
    if (facts_.size() == max_answers) facts_.clear();
    const Pass& pass = node.pass();
    const TypedPass typed = typed_pass(graph, node, catalogue_);
    CodeFacts& facts = facts_[key] = {.channels_read = std::vector(node.inputs.size(), Channels().set())};
    if (!typed.is_valid()) return facts;
    const std::vector<Channels> by_argument = channels_read(*typed.module, *typed.function);
    for (std::size_t i = 0; i < pass.bindings.size(); ++i)
        if (pass.bindings[i].role == Pass::Binding::Input)
            facts.channels_read[pass.bindings[i].index] = by_argument[i];
    facts.whole_results = infer_whole_results(*typed.module, *typed.function, pass.member,
                                              known_arguments(graph, node, Values::Any));
    facts.weight_in_lanes = weight_in_lanes(*typed.module, pass);
    if (!facts.weight_in_lanes) return facts;
    const auto sharing = lanes::row_sharing_of(*typed.module, pass, *facts.weight_in_lanes);
    const int most_rows = sharing ? sharing->rows_that_fit(lanes::lane_count) : 1;
    if (most_rows > 1 && weight_in_lanes(lanes::with_several_rows(*typed.module, pass, most_rows), pass))
        facts.row_sharing = sharing;
    return facts;
}

Channels StageAnalyses::channels_used(const Graph& graph, std::size_t index) {
    const Node& node = graph[index];
    const Channels all((1U << words_per_pixel(node.format)) - 1);
    if (all.count() == 1 || index == result_index(graph) || !node.written_states.empty() || node.next() ||
        node.steers_loop())
        return all;
    Channels used;
    for (const auto [reader, slot] : readers_of(graph, index))
        used |= graph[reader].is_computed() && !graph[reader].pass().is_plain()
                    ? facts_of(graph, graph[reader]).channels_read[slot]
                    : all;
    return (used & all).any() ? used & all : all;
}

}  // namespace cleave
