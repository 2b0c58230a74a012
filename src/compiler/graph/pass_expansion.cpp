#include "compiler/graph/pass_expansion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "chain/values.hpp"
#include "compiler/graph/chain_expansion.hpp"
#include "compiler/graph/loop_nodes.hpp"
#include "compiler/graph/picture_kinds.hpp"
#include "core/error.hpp"
#include "core/rounding.hpp"

namespace cleave {
namespace {

constexpr int max_levels = 24;
constexpr std::size_t max_nodes = 20'000;

Size halved(Size size, int times = 1) {
    return {ceil_div(size.width, 1 << times), ceil_div(size.height, 1 << times)};
}

/// Turns the passes of one stage into nodes. A pass at one level is added once, after all that it reads.
class PassExpander {
public:
    PassExpander(Graph& graph, const PlacedStage& placed, const Catalogue& catalogue)
        : graph_(graph),
          placed_(placed),
          use_(placed.use),
          stage_(*use_.stage),
          catalogue_(catalogue),
          first_size_(placed.inputs.empty() ? placed.output : graph[placed.inputs[0]].size),
          units_(placed.inputs.empty() ? Units{} : graph[placed.inputs[0]].units) {
        if (stage_.levels) count_levels();
        for (std::size_t pass = 0; pass < stage_.passes.size(); ++pass) {
            const auto has_levels = [&](const std::string& input) {
                return stage_.coarser_pass(input) || is_pyramid(input, pass);
            };
            is_pyramid_.push_back(pass_at(pass).makes_pyramid ||
                                  std::ranges::any_of(pass_at(pass).inputs, has_levels));
        }
        for (std::size_t pass = 0; pass < stage_.passes.size(); ++pass)
            if (pass_at(pass).repeat) find_loop(pass);
    }

    void add_all() {
        for (std::size_t pass = 0; pass < stage_.passes.size(); ++pass) node_of(pass, 0);
    }

private:
    const Pass& pass_at(std::size_t pass) const { return *stage_.passes[pass]; }
    bool is_last(std::size_t pass) const { return pass + 1 == stage_.passes.size(); }

    /// Returns the pass that gives what `reader` knows by that name, unless that is one of the stage's
    /// inputs.
    std::optional<std::size_t> maker_of(const std::string& input, std::size_t reader) const {
        const auto pass = stage_.find_pass(input);
        return pass && *pass < reader ? pass : std::nullopt;
    }

    bool is_pyramid(const std::string& input, std::size_t reader) const {
        const auto maker = maker_of(input, reader);
        return maker && is_pyramid_[*maker];
    }

    void count_levels() {
        levels_ = stage_.levels->evaluate(stage_variables(
            use_, placed_.output, placed_.inputs.empty() ? nullptr : &graph_[placed_.inputs[0]]));
        if (levels_ < 1 || levels_ > max_levels)
            throw Error(stage_.levels->origin, "'levels' is {}, and must be from 1 to {}", levels_,
                        max_levels);
    }

    /// Finds the passes that lead from a repeated pass's first input to that pass, or to the one that stops
    /// it.
    void find_loop(std::size_t last) {
        const Pass& repeated = pass_at(last);
        std::set<std::size_t> needed{last};
        if (!repeated.until.empty()) needed.insert(stage_.find_pass(repeated.until).value());
        for (std::size_t pass = last + 1; pass-- > 0;) {
            if (pass < last && needed.contains(pass + 1) && pass_at(pass).shares_call_with(pass_at(pass + 1)))
                needed.insert(pass);
            for (const std::string& input : pass_at(pass).inputs)
                if (const auto maker = maker_of(input, pass); maker && needed.contains(pass))
                    needed.insert(*maker);
        }
        std::set<std::size_t> body;
        for (const std::size_t pass : needed) {
            const auto changes = [&](const std::string& input) {
                return input == repeated.inputs[0] || body.contains(maker_of(input, pass).value_or(last));
            };
            if (pass > last || std::ranges::none_of(pass_at(pass).inputs, changes)) continue;
            body.insert(pass);
            if (!loop_ends_.emplace(pass, last).second || pass_at(pass).makes_pyramid)
                throw Error(repeated.repeat->origin,
                            "'{}' cannot repeat, as '{}' within it repeats too or makes a pyramid",
                            repeated.name, pass_at(pass).name);
        }
    }

    std::string name_of(std::size_t pass, int level) const {
        if (level > 0) return fmt::format("{}/{}.{}", placed_.name, pass_at(pass).name, level);
        return is_last(pass) ? placed_.name : placed_.name + '/' + pass_at(pass).name;
    }

    std::size_t node_of(std::size_t pass, int level) {
        if (!is_pyramid_[pass]) level = 0;
        if (level == 0 && pass_at(pass).makes_pyramid) return picture(pass_at(pass).inputs[0], pass, 0);
        if (const auto known = nodes_.find({pass, level}); known != nodes_.end()) return known->second;
        if (!begun_.emplace(pass, level).second)
            throw Error(pass_at(pass).origin, "level {} of '{}' depends on itself", level,
                        pass_at(pass).name);
        if (const auto loop = loop_ends_.find(pass); loop != loop_ends_.end()) {
            add_loop(loop->second, level);
        } else {
            // The results of one call must be neighbours in the graph.
            std::size_t first = pass, last = pass;
            while (first > 0 && pass_at(first - 1).shares_call_with(pass_at(pass))) --first;
            while (!is_last(last) && pass_at(last + 1).shares_call_with(pass_at(pass))) ++last;
            const std::vector<std::size_t> inputs = inputs_of(pass, level);
            for (std::size_t each = first; each <= last; ++each) add_node(each, level, inputs);
        }
        return nodes_.at({pass, level});
    }

    void add_loop(std::size_t last, int level) {
        const Pass& repeated = pass_at(last);
        if (!is_pyramid_[last]) level = 0;
        std::vector<std::size_t> body;
        for (const auto& [pass, end] : loop_ends_)
            if (end == last) body.push_back(pass);
        for (const std::size_t pass : body)
            for (const std::string& input : pass_at(pass).inputs)
                if (const auto maker = maker_of(input, pass); !maker || std::ranges::count(body, *maker) == 0)
                    picture(input, pass, level);
        const std::size_t start =
            open_loop(graph_, picture(repeated.inputs[0], last, level), name_of(last, level));
        for (const std::size_t pass : body) {
            std::vector<std::size_t> inputs;
            for (const std::string& input : pass_at(pass).inputs) {
                const auto maker = maker_of(input, pass);
                inputs.push_back(input == repeated.inputs[0] ? start
                                 : maker && std::ranges::count(body, *maker) > 0
                                     ? nodes_.at({*maker, level})
                                     : picture(input, pass, level));
            }
            add_node(pass, level, inputs);
        }
        close_loop(graph_, start, *repeated.repeat, variables_at(level, placed_.output, &graph_[start]),
                   repeated.until.empty() ? "" : name_of(*stage_.find_pass(repeated.until), level));
    }

    std::vector<std::size_t> inputs_of(std::size_t pass, int level) {
        std::vector<std::size_t> inputs;
        for (const std::string& input : pass_at(pass).inputs)
            inputs.push_back(inputs.empty() && pass_at(pass).makes_pyramid ? node_of(pass, level - 1)
                                                                           : picture(input, pass, level));
        return inputs;
    }

    /// Returns the node that a pass reads by that name at one level.
    std::size_t picture(const std::string& input, std::size_t reader, int level) {
        if (const auto maker = maker_of(input, reader)) return node_of(*maker, level);
        if (const auto coarser = stage_.coarser_pass(input)) {
            if (!is_pyramid_[*coarser])
                throw Error(pass_at(reader).origin, "'{}' has no coarser level, as it reads no pyramid",
                            pass_at(*coarser).name);
            return level + 1 < levels_ ? node_of(*coarser, level + 1) : beyond_last_level(*coarser);
        }
        const std::size_t slot = std::ranges::find(stage_.inputs, input) - stage_.inputs.begin();
        if (slot < placed_.inputs.size()) return placed_.inputs[slot];
        const FrameReference& stated = stage_.input_defaults.at(input);
        return add_earlier_frame(graph_, picture(stated.name, reader, 0), stated.frames_back);
    }

    /// Returns one pixel of zeros, in the format that the pass gives.
    std::size_t beyond_last_level(std::size_t pass) {
        if (const auto known = nodes_.find({pass, levels_}); known != nodes_.end()) return known->second;
        const auto zero = engine_stage("zeros", catalogue_).stage;
        graph_.push_back({.name = name_of(pass, levels_),
                          .stage_name = placed_.name,
                          .source = PassCall{.stage = zero, .pass = &zero->last(), .sets_size = true},
                          .size = {1, 1},
                          .format = format_of(pass),
                          .outer_stage = placed_.outer_stage});
        return nodes_[{pass, levels_}] = graph_.size() - 1;
    }

    /// Returns the format of a pass that may not have a node yet.
    Format format_of(std::size_t pass) const {
        if (pass_at(pass).returns) return *pass_at(pass).returns;
        for (std::string input : pass_at(pass).inputs) {
            if (stage_.coarser_pass(input)) continue;
            const auto slot_of = [&] {
                return static_cast<std::size_t>(std::ranges::find(stage_.inputs, input) -
                                                stage_.inputs.begin());
            };
            while (!maker_of(input, pass) && slot_of() >= placed_.inputs.size())
                input = stage_.input_defaults.at(input).name;
            const auto maker = maker_of(input, pass);
            return pixel_format(maker ? format_of(*maker) : graph_[placed_.inputs[slot_of()]].format);
        }
        return pixel_format(placed_.inputs.empty() ? Format::Float : graph_[placed_.inputs[0]].format);
    }

    Variables variables_at(int level, Size size, const Node* first) const {
        Variables variables = stage_variables(use_, size, first);
        variables.emplace(pyramid_level_name.substr(1), level);
        return variables;
    }

    Size size_of(std::size_t pass, int level, const std::vector<std::size_t>& inputs) const {
        const Pass& own = pass_at(pass);
        const bool is_result = is_last(pass) || own.shares_call_with(stage_.last());
        const Node* first = inputs.empty() ? nullptr : &graph_[inputs[0]];
        if (placed_.plot_data && is_result) return placed_.plot_data->picture;
        if (const auto& size = is_result && level == 0 ? use_.size : own.size) {
            const Variables variables =
                variables_at(level, placed_.plot_data ? placed_.plot_data->picture : placed_.output, first);
            return {(*size)[0].evaluate(variables), (*size)[1].evaluate(variables)};
        }
        if (first == nullptr) return placed_.output;
        if (own.makes_pyramid) return halved(first->size);
        if (!is_pyramid_[pass]) return first->size;
        for (std::size_t slot = 0; slot < inputs.size(); ++slot)
            if (is_pyramid(own.inputs[slot], pass)) return graph_[inputs[slot]].size;
        return halved(first_size_, level);
    }

    void assign_values(Node& node, int level) const {
        PassCall& call = node.call();
        Hasher signature;
        signature.add(node.name, call.pass->function_key);
        for (const Parameter& parameter : call.pass->parameters) {
            Value value = *use_.value_of(parameter.name);
            if (const auto* live = std::get_if<LiveValue>(&value);
                live != nullptr && live->source().name == pyramid_level_name)
                value = static_cast<double>(level);
            call.values.push_back(parameter.is_level() ? stored_level(value, units_) : value);
            if (std::ranges::count(placed_.size_parameters, parameter.name) == 0)
                signature.add(call.values.back());
        }
        call.signature = signature.finish<SignatureKey>();
    }

    /// Returns the stage's input that a pass's input is made from, by way of each pass's first input.
    std::string origin_of(const std::string& input, std::size_t reader) const {
        const auto maker = maker_of(input, reader);
        return maker && !pass_at(*maker).inputs.empty() ? origin_of(pass_at(*maker).inputs[0], *maker)
                                                        : input;
    }

    void assign_edges(Node& node, std::size_t index) const {
        const Pass& pass = node.pass();
        if (pass.is_plain() || !(use_.pictures.has_edges() || pass.pictures.has_edges())) return;
        for (std::size_t slot = 0; slot < pass.inputs.size(); ++slot) {
            const auto chosen = use_.pictures.edges_of(origin_of(pass.inputs[slot], index));
            EdgeRule& rule = node.call().edges.emplace_back(
                chosen.value_or(pass.pictures.edges_of(pass.inputs[slot]).value_or(EdgeRule{})));
            for (std::size_t c = 0; c < std::min<std::size_t>(3, rule.constant.size()); ++c)
                rule.constant[c] = graph_[node.inputs[slot]].units.stored_value(rule.constant[c]);
        }
        if (std::ranges::count(node.call().edges, EdgeRule{}) == std::ssize(pass.inputs))
            node.call().edges.clear();
    }

    void add_node(std::size_t index, int level, const std::vector<std::size_t>& inputs) {
        if (graph_.size() == max_nodes) throw Error("a chain may compute at most {} pictures", max_nodes);
        const Pass& pass = pass_at(index);
        const bool is_result = is_last(index) && level == 0;
        Node node{.name = name_of(index, level),
                  .stage_name = placed_.name,
                  .source = PassCall{use_.stage, &pass},
                  .inputs = inputs,
                  .size = size_of(index, level, inputs),
                  .format = result_format(pass, inputs.empty() ? nullptr : &graph_[inputs[0]]),
                  .units = use_.role.next.empty() ? units_after(stage_, units_) : Units{},
                  .outer_stage = placed_.outer_stage};
        require_within_limits(node.size, fmt::format("the result of '{}'", node.name));
        assign_values(node, level);
        assign_edges(node, index);
        PassCall& call = node.call();
        const bool has_uses_settings = is_last(index) || pass.shares_call_with(stage_.last());
        call.launch_settings =
            has_uses_settings ? overlaid(use_.launch_settings, pass.launch_settings) : pass.launch_settings;
        call.host = use_.host;
        call.plot_data = placed_.plot_data;
        call.sets_size = inputs.empty() || (has_uses_settings && level == 0 ? use_.size : pass.size) ||
                         (is_pyramid_[index] && (pass.makes_pyramid || !is_pyramid(pass.inputs[0], index)));
        if (const auto& choice =
                is_result && use_.pictures.storage ? use_.pictures.storage : pass.pictures.storage)
            apply_storage(node, *choice);
        require_right_kinds(graph_, node, catalogue_);
        nodes_[{index, level}] = graph_.size();
        graph_.push_back(std::move(node));
    }

    Graph& graph_;
    const PlacedStage& placed_;
    const StageUse& use_;
    const Stage& stage_;
    const Catalogue& catalogue_;
    Size first_size_;
    Units units_;
    int levels_ = 1;
    std::vector<bool> is_pyramid_;                  // by pass
    std::map<std::size_t, std::size_t> loop_ends_;  // the repeated pass, for each pass in its loop
    std::map<std::pair<std::size_t, int>, std::size_t> nodes_;
    std::set<std::pair<std::size_t, int>> begun_;
};

}  // namespace

void add_passes(Graph& graph, const PlacedStage& placed, const Catalogue& catalogue) {
    PassExpander(graph, placed, catalogue).add_all();
}

Variables stage_variables(const StageUse& use, Size size, const Node* first) {
    Variables variables = variables_of(use.stage->parameters, use.values, false);
    for (const auto& [name, number] : Variables(variables))
        if (const std::string own = name.substr(name.rfind('.') + 1); use.stage->find_parameter(own))
            variables.emplace(own, number);
    variables.insert({{"width", size.width}, {"height", size.height}});
    if (first != nullptr)
        variables.insert({{"input_width", first->size.width}, {"input_height", first->size.height}});
    return variables;
}

Size declared_size(const StageUse& use, Size output, const Node* first) {
    if (!use.size) return first != nullptr ? first->size : output;
    const Variables variables = stage_variables(use, output, first);
    const Size size{(*use.size)[0].evaluate(variables), (*use.size)[1].evaluate(variables)};
    require_within_limits(size, fmt::format("the result of '{}'", use.name));
    return size;
}

Format result_format(const Pass& pass, const Node* first) {
    if (pass.keeps_depth && first->format == Format::Rgba8 &&
        is_colour(pass.returns.value_or(Format::Float4)))
        return Format::Rgba8;
    return pass.returns ? *pass.returns : pixel_format(first->format);
}

void apply_storage(Node& node, const StorageChoice& choice) {
    if (choice.numbers && is_integer_format(*choice.numbers) && channels_of(node.format) != 1)
        throw Error(choice.origin, "'{}' gives {}, and 32-bit integers are for one channel", node.name,
                    in_words(node.format));
    if (node.units.is_shifted() && (choice.precision != Precision::Full || choice.numbers != Format::Float))
        throw Error(choice.origin, "the values of '{}' are so large or so close that they must stay floats",
                    node.name);
    if (node.format == Format::Rgba8 && choice.precision == Precision::Uint8) return;
    if (node.format == Format::Rgba8) node.format = Format::Float4;
    if (choice.numbers && channels_of(node.format) == 1) node.format = *choice.numbers;
    // The counts of a plain kernel are otherwise taken for floats, which 8 or 16 bits would limit to 1.
    if (!choice.numbers && node.pass().is_plain() && is_integer_format(node.pass().output->format))
        node.format = node.pass().output->format;
    node.precision = choice.precision;
}

std::size_t add_earlier_frame(Graph& graph, std::size_t node, int frames_back) {
    if (frames_back == 0) return node;
    const Node& now = graph[node];
    const std::string name = PictureSource{now.name, "", frames_back}.text();
    if (const std::size_t known = node_named(graph, name); known < graph.size()) return known;
    graph.push_back({.name = name,
                     .source = EarlierFrame{frames_back},
                     .inputs = {node},
                     .size = now.size,
                     .format = now.format,
                     .units = now.units,
                     .precision = now.precision});
    return graph.size() - 1;
}

LaunchSettings overlaid(LaunchSettings upper, LaunchSettings lower) {
    if (!upper.work_size) upper.work_size = lower.work_size;
    if (!upper.work_offset) upper.work_offset = lower.work_offset;
    if (!upper.group_size) upper.group_size = lower.group_size;
    if (!upper.clear) upper.clear = lower.clear;
    if (!upper.slices) upper.slices = lower.slices;
    if (!upper.in_place) upper.in_place = lower.in_place;
    if (!upper.planes) upper.planes = lower.planes;
    upper.buffers.merge(lower.buffers);
    return upper;
}

}  // namespace cleave
