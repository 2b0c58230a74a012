#include "compiler/graph/chain_expansion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "chain/nested_chain.hpp"
#include "chain/values.hpp"
#include "compiler/graph/figure_source.hpp"
#include "compiler/graph/loop_nodes.hpp"
#include "compiler/graph/picture_kinds.hpp"
#include "compiler/graph/planes.hpp"
#include "core/error.hpp"

namespace cleave {
namespace {

/// Describes the row that a plot draws, by tracing node `values` back to its source. `picture` is the plot's
/// size. The trace stops at a row of another length, such as a histogram, because that row has a different x
/// axis. It continues if the row was only resampled.
PlotData plot_data_from(const Graph& graph, std::size_t values, std::span<const InputShape> inputs,
                        Size picture) {
    const Node* source = &graph[values];
    while (!source->inputs.empty() && (graph[source->inputs[0]].size.width == source->size.width ||
                                       (source->is_computed() && source->pass().keeps_range)))
        source = &graph[source->inputs[0]];
    return {picture, graph[values].size.width, source->size.width,
            source->is_input() ? inputs[source->input_index()].series : nullptr, graph[values].units};
}

bool is_state(const StageUse& use) {
    return !use.role.next.empty();
}

}  // namespace

StageUse engine_stage(std::string_view function, const Catalogue& catalogue) {
    return make_stage_use(
        catalogue.stage(fmt::format("{}kernels/engine/channels.cl:{}", built_in_prefix, function)), {});
}

Chain runnable(const Chain& chain, const std::string& result, const Catalogue& catalogue) {
    Chain ready = ending_at(with_links_followed(chain), result);
    require_constant_sizes(ready);
    if (std::ranges::any_of(ready.stages, &StageUse::bypassed))
        ready = without_bypassed(ready, catalogue.stage(catalogue.defaults().bypass));
    for (StageUse& use : ready.stages) {
        const LaunchSettings settings = overlaid(use.launch_settings, use.stage->last().launch_settings);
        if (!settings.planes || use.stage->chain) continue;
        use.stage = stage_in_planes(*use.stage, settings, std::exchange(use.size, std::nullopt), catalogue);
        use.launch_settings = {};
    }
    return ready;
}

bool starts_from_input(const StageUse& use) {
    return !use.stands_in_for.empty() && !use.inputs.empty();
}

ChainExpander::ChainExpander(Graph& graph, std::span<const InputShape> inputs, const Catalogue& catalogue,
                             Place place, const Chain& chain)
    : graph_(graph),
      inputs_(inputs),
      catalogue_(catalogue),
      place_(std::move(place)),
      chain_(chain),
      used_names_(strings_of(chain.stages, &StageUse::name)) {}

void ChainExpander::add_stages(bool has_exact_size) {
    for (const StageUse& use : chain_.stages) {
        if (starts_from_input(use)) {
            add_state_from_input(use, !has_exact_size && std::ranges::count_if(chain_.stages, is_state) == 1);
        } else {
            std::vector<std::size_t> inputs;
            while (inputs.size() < use.inputs.size()) inputs.push_back(input_for(use, inputs.size()));
            if (is_figure(use)) {
                StageUse figure = use;
                prepare_figure(graph_, figure, inputs);
                if (!has_exact_size && place_.name.empty()) choose_paper(figure, place_.output);
                add_stage(figure, inputs);
            } else {
                add_stage(use, inputs);
            }
        }
        name_picture(use.name, graph_.size() - 1);
    }
    for (const StageUse& use : chain_.stages)
        if (is_state(use)) connect_state(use);
}

void ChainExpander::resize(const std::string& name) {
    add_stage(added_stage(catalogue_.defaults().resize, "resize"), {nodes_.at(name)});
    name_picture(name, graph_.size() - 1);
}

// The last stage of an inner chain takes the name by which the outer chain knows the whole.
std::string ChainExpander::graph_name(const std::string& stage) const {
    if (place_.name.empty()) return stage;
    return stage == chain_.stages.back().name ? place_.name : place_.name + '/' + stage;
}

std::size_t ChainExpander::node_of(const PictureSource& source) {
    const std::string name = graph_name(source.stage) + '/' + source.result;
    const std::size_t node = source.result.empty() ? nodes_.at(source.stage) : node_named(graph_, name);
    if (node == graph_.size())
        throw Error("'{}' cannot be read: it is bypassed, makes a pyramid, or is computed for each channel",
                    name);
    return add_earlier_frame(graph_, node, source.frames_back);
}

/// Returns the node for one of a stage's inputs. If the input is shifted and the stage needs the file's
/// original numbers, this adds a node that restores them.
std::size_t ChainExpander::input_for(const StageUse& use, std::size_t slot) {
    PictureSource source = use.source_of(slot);
    const int frames_back = std::exchange(source.frames_back, 0);
    const std::size_t now = node_of(source);
    if (use.stage->chain) return add_earlier_frame(graph_, now, frames_back);
    if (const Node& input = graph_[now]; input.is_input()) {
        const InputShape& shape = inputs_[input.input_index()];
        if ((shape.integers || shape.rounds_integers) &&
            reads_only_integers(*use.stage, use.stage->inputs[slot], catalogue_)) {
            if (!shape.integers)
                throw Error(
                    "'{}' reads integers, and those of '{}' are too large to stay exact in a stack; "
                    "choose one plane with --page",
                    use.name, input.name);
            graph_.push_back({.name = input.name + "/integers",
                              .source = input.source,
                              .size = input.size,
                              .format = *shape.integers});
            return add_earlier_frame(graph_, graph_.size() - 1, frames_back);
        }
    }
    const std::size_t node = add_earlier_frame(graph_, now, frames_back);
    const Units units = graph_[node].units;
    if (slot == 0 ? accepts_units(use, units) : !units.is_shifted()) return node;
    if (!units.fits_float)
        throw Error(
            "'{}' needs the values of '{}' as they are, which 32-bit floats cannot hold. Put `levels` before "
            "it, "
            "or subtract their mean in the file",
            use.name, use.inputs[slot]);
    StageUse restore = added_stage(catalogue_.defaults().restore, "restore");
    restore.values = {units.scale, units.offset};
    add_stage(restore, {node});
    return graph_.size() - 1;
}

/// Returns a stage to insert into the chain, under a name that is not yet in use.
StageUse ChainExpander::added_stage(const std::string& stage, const std::string& name) {
    StageUse use = make_stage_use(catalogue_.stage(stage), {});
    for (use.name = name; std::ranges::count(used_names_, use.name) > 0;) use.name += '_';
    used_names_.push_back(use.name);
    return use;
}

PlacedStage ChainExpander::placed(const StageUse& use, std::vector<std::size_t> inputs) const {
    PlacedStage stage{use, graph_name(use.name), place_.name.empty() ? use.name : place_.outer_stage,
                      place_.output, std::move(inputs)};
    for (const ParameterAddress& address : place_.size_parameters)
        if (address.stage_name == use.name) stage.size_parameters.push_back(address.parameter);
    // All the passes of a stage must agree on where its axes lie, so the stage's size is resolved first.
    if (use.stage->has_axes() && !use.stage->chain)
        stage.plot_data = std::make_shared<const PlotData>(plot_data_from(
            graph_, stage.inputs[0], inputs_, declared_size(use, place_.output, &graph_[stage.inputs[0]])));
    if (is_figure(use)) {
        const Node &values = graph_[stage.inputs[0]],
                   &grid = grid_behind(graph_, stage.inputs.back(), catalogue_);
        stage.plot_data = std::make_shared<const PlotData>(
            PlotData{.picture = declared_size(use, place_.output, &values),
                     .units = values.units,
                     .grid = grid.size,
                     .pixel_size = grid.is_input() ? inputs_[grid.input_index()].pixel_size : PixelSize{},
                     .has_values = stage.inputs.size() > 1 || channels_of(values.format) == 1});
    }
    return stage;
}

/// Adds a state whose first value is an input, converted to the state's format. If the chain has other
/// states, the input is also resized to the state's declared size, so that the states line up.
void ChainExpander::add_state_from_input(const StageUse& state, bool is_alone) {
    const Size size = declared_size(state, place_.output, nullptr);
    if (!is_alone && graph_[nodes_.at(state.inputs.at(0))].size != size) {
        StageUse resized = added_stage(catalogue_.defaults().resize, "resize");
        resized.size = {{{std::to_string(size.width)}, {std::to_string(size.height)}}};
        add_stage(resized, {nodes_.at(state.inputs[0])});
        name_picture(resized.name, graph_.size() - 1);
        StageUse from_resized = state;
        from_resized.inputs = {resized.name};
        return add_state_from_input(from_resized, true);
    }
    StageUse copy = make_stage_use(catalogue_.stage(catalogue_.defaults().bypass), state.inputs[0]);
    copy.name = state.name;
    copy.role = {state.role.next, state.role.restart};
    add_stage(copy, {input_for(copy, 0)});
    const Format given = graph_.back().format, wanted = result_format(state.stage->last(), nullptr);
    if ((is_data(given) || is_data(wanted)) && given != wanted &&
        std::min(channels_of(given), channels_of(wanted)) < 3)
        throw Error("'{}' gives {}, but the state '{}' holds {}", state.inputs[0], in_words(given),
                    state.name, in_words(wanted));
    graph_.back().format = wanted;
}

void ChainExpander::add_stage(const StageUse& use, std::vector<std::size_t> inputs) {
    const PlacedStage stage = placed(use, std::move(inputs));
    const Format first = stage.inputs.empty() ? Format::Float : graph_[stage.inputs[0]].format;
    const bool splits = (use.stage->split != Stage::Split::Never && is_data(first)) ||
                        (use.stage->split == Stage::Split::DataAndColour && is_colour(first));
    if (splits) return add_channel_by_channel(stage);
    add_repeated(stage);
}

void ChainExpander::add_repeated(PlacedStage stage) {
    const StageUse& use = stage.use;
    const bool repeats = use.role.repeat && !stage.inputs.empty();
    if (repeats) stage.inputs[0] = open_loop(graph_, stage.inputs[0], stage.name);
    if (use.stage->chain)
        add_chain(stage);
    else
        add_passes(graph_, stage, catalogue_);
    const Variables variables =
        stage_variables(use, graph_.back().size, stage.inputs.empty() ? nullptr : &graph_[stage.inputs[0]]);
    for (const auto& [unit, amount] : use.role.work)
        graph_.back().call().work[unit] = amount.unrounded_value(variables);
    if (repeats)
        close_loop(graph_, stage.inputs[0], *use.role.repeat, variables,
                   use.role.until.empty() ? "" : stage.name + '/' + use.role.until);
}

/// Runs a stage on each channel of its first input, and of any other data that has as many, and joins the
/// results. Colour is multiplied by its alpha meanwhile, and keeps that alpha.
void ChainExpander::add_channel_by_channel(const PlacedStage& stage) {
    const Format format = graph_[stage.inputs[0]].format;
    const auto add = [&](const StageUse& use, const std::string& suffix, std::vector<std::size_t> inputs) {
        add_repeated({use, stage.name + suffix, stage.outer_stage, stage.output, std::move(inputs),
                      stage.size_parameters});
        return graph_.size() - 1;
    };
    StageUse pick = engine_stage(is_data(format) ? "pick" : "pick_colour", catalogue_), each = stage.use;
    each.pictures.storage.reset();
    const std::string_view letters =
        is_data(format) ? std::string_view("xyzw").substr(0, channels_of(format)) : "rgb";
    std::vector<std::size_t> results;
    for (const char letter : letters) {
        pick.values = {static_cast<double>(results.size())};
        std::vector<std::size_t> inputs = stage.inputs;
        for (std::size_t slot = 0; slot < inputs.size(); ++slot)
            if (slot == 0 || (is_data(format) && graph_[inputs[slot]].format == format))
                inputs[slot] =
                    add(pick, fmt::format("/{}.{}", each.stage->inputs[slot], letter), {inputs[slot]});
        // An optional input that stands for a colour picture is not split.
        while (is_colour(format) && inputs.size() < each.stage->inputs.size()) {
            const FrameReference& stated = each.stage->input_defaults.at(each.stage->inputs[inputs.size()]);
            if (stated.name != each.stage->inputs[0] || stated.frames_back != 0) break;
            inputs.push_back(stage.inputs[0]);
        }
        if (const auto& rule = stage.use.pictures.edges; rule && rule->constant.size() > 1)
            each.pictures.edges->constant = {
                results.size() < rule->constant.size() ? rule->constant[results.size()] : 0};
        results.push_back(add(each, fmt::format("/{}", letter), inputs));
        if (channels_of(graph_.back().format) != 1)
            throw Error("'{}' is split into channels, so it must make one channel from each", stage.name);
    }
    results.resize(4, is_data(format) ? results[0] : stage.inputs[0]);
    add(engine_stage(is_data(format) ? "join" : "join_colour", catalogue_), "", results);
    graph_.back().format = pixel_format(format);
    if (stage.use.pictures.storage) apply_storage(graph_.back(), *stage.use.pictures.storage);
}

void ChainExpander::add_chain(const PlacedStage& stage) {
    const StageUse& use = stage.use;
    const Chain given = inner_chain(use);
    Chain chain = runnable(given, {}, catalogue_);
    for (StageUse& inner : chain.stages)
        if (!inner.pictures.has_edges()) inner.pictures.edges = use.pictures.edges;
    if (use.pictures.storage) chain.stages.back().pictures.storage = use.pictures.storage;
    const Size output =
        use.size ? declared_size(use, stage.output, stage.inputs.empty() ? nullptr : &graph_[stage.inputs[0]])
                 : stage.output;
    const bool is_filter = std::ranges::none_of(
        chain.stages, [](const StageUse& inner) { return inner.size || inner.inputs.empty(); });
    ChainExpander expander(graph_, inputs_, catalogue_,
                           {stage.name, stage.outer_stage, output, parameters_in_sizes(given)}, chain);
    for (std::size_t i = 0; i < stage.inputs.size(); ++i) {
        expander.name_picture(input_name(i), stage.inputs[i]);
        if (i == 0 && chain.input_kind != InputKind::Any &&
            channels_of(graph_[stage.inputs[0]].format) != 1) {
            expander.add_stage(expander.added_stage(catalogue_.defaults().luminance, "luminance"),
                               {stage.inputs[0]});
            expander.name_picture(input_name(0), graph_.size() - 1);
        }
        if (use.size && is_filter && graph_[stage.inputs[i]].size != output) expander.resize(input_name(i));
    }
    expander.add_stages(use.size.has_value());
}

/// Connects a state to the stage that computes its next value. Call this after all stages have been added.
void ChainExpander::connect_state(const StageUse& use) {
    const std::size_t next = node_of({use.role.next, use.role.next_result});
    Node& state = graph_[node_named(graph_, graph_name(use.name))];
    if (state.next()) throw Error("'{}' ends with a state, so it cannot be made a state again", state.name);
    state.call().next = next;
    state.call().restart = use.role.restart;
    // The counts of a plain kernel are taken for floats, unless the state holds such integers.
    if (Node& counts = graph_[next];
        counts.is_computed() && counts.pass().is_plain() && counts.pass().output->format == state.format)
        counts.format = state.format;
    if (size_and_format(graph_[next]) != size_and_format(state))
        throw Error("the state '{}' is {}, and its next, '{}', {}; they must be alike", state.name,
                    size_and_format(state), graph_[next].name, size_and_format(graph_[next]));
}

}  // namespace cleave
