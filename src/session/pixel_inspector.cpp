#include "session/pixel_inspector.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/image/viewport.hpp"

namespace cleave {
namespace {

int depth_of(const Graph& graph, const Request& request) {
    const Node& result = graph[result_index(graph)];
    if (result.format == Format::Rgba8) return 8;
    if (is_data(result.format) || is_integer_format(result.format) || comes_from_data(graph, result))
        return 0;
    return request.inputs.empty() ? 0
                                  : request.inputs[result.is_input() ? result.input_index() : 0].image->depth;
}

/// Returns whether the picture is read only by stages that make whole numbers for the result to work on. If
/// the picture is a test card, those numbers are the real input.
bool only_seeds_whole_numbers(const Graph& graph, const std::string& name,
                              const std::vector<ArrayExcerpt>& earlier) {
    const std::size_t index = node_named(graph, name);
    return graph[index].is_input() && std::ranges::all_of(graph, [&](const Node& node) {
               const auto made = std::ranges::find(earlier, node.name, &ArrayExcerpt::name);
               return std::ranges::count(node.inputs, index) == 0 ||
                      (made != earlier.end() && std::ranges::all_of(made->values.values, [](float value) {
                           return value == std::round(value);
                       }));
           });
}

/// Returns the inputs and the stages that the result comes from. Each costs a run, so there are only a few.
Strings earlier_pictures(const Graph& graph) {
    constexpr std::size_t max_inputs = 3, max_stages = 3;
    Strings inputs, stages;
    for (std::size_t i = 0; i + 1 < graph.size(); ++i) {
        const Node& node = graph[i];
        if (node.is_input() && inputs.size() < max_inputs) inputs.push_back(node.name);
        if (node.is_computed() && i != result_index(graph)) stages.push_back(node.name);
    }
    inputs.insert(inputs.end(), stages.end() - std::min<std::ptrdiff_t>(std::ssize(stages), max_stages),
                  stages.end());
    return inputs;
}

}  // namespace

void PixelInspector::set_request(Request request, const PreparedRun& running) {
    request.simulation = running.run.simulation();
    request.probing = Probing::None;
    request.resumption.reset();
    request.stop = {};
    request.sink = Sink::Native;
    request_ = std::move(request);
    frame_history_ = running.run.frame_history();
    is_stale_ = true;
}

std::vector<ArrayExcerpt> PixelInspector::read_arrays(FrameInputs frame_inputs) {
    std::vector<ArrayExcerpt> arrays;
    const auto add = [&](PreparedRun& prepared) {
        const Size whole = prepared.run.plan().size;
        arrays.push_back({prepared.graph.back().name, whole,
                          executor_.download(prepared.run.result(), Rect{0, 0, excerpt_size(whole)}),
                          prepared.graph.back().units});
    };
    auto before = std::exchange(earlier_runs_, {});
    for (const std::string& name : earlier_pictures(native_->graph)) {
        Request request = *request_;
        request.stage = name;
        PreparedRun& prepared = *(earlier_runs_[name] = engine_.prepare(request, before[name].get()));
        prepared.run.frame_history()->follow(*frame_history_);
        prepared.run.enqueue(frame_inputs);
        add(prepared);
    }
    if (request_->chain.sample && !arrays.empty() &&
        only_seeds_whole_numbers(native_->graph, arrays[0].name, arrays))
        arrays.erase(arrays.begin());
    add(*native_);
    return arrays;
}

InspectionResult PixelInspector::answer(const InspectionQuery& query, FrameInputs frame_inputs) {
    if (!request_) return {};
    if (is_stale_) {
        native_ = engine_.prepare(*request_, native_.get());
        native_->run.frame_history()->follow(*frame_history_);
    }
    PlanRunner& run = native_->run;
    bool is_stale = std::exchange(is_stale_, false);
    if (const auto& simulation = run.simulation())
        if (const int changes = simulation->changes(); std::exchange(state_changes_, changes) != changes)
            is_stale = true;
    frame_inputs.steps = 0;
    frame_inputs.restarts = false;
    if (is_stale || (native_->is_animated() && frame_inputs.frame != frame_)) {
        run.enqueue(frame_inputs);
        frame_ = frame_inputs.frame;
        histogram_.reset();
        arrays_.reset();
    }
    InspectionResult inspection;
    if (const auto area = query.area ? overlap(*query.area, {0, 0, run.plan().size}) : std::nullopt) {
        inspection = {*area, executor_.download(run.result(), area)};
        inspection.values.depth = depth_of(native_->graph, *request_);
    }
    const Units& units = inspection.units = native_->graph.back().units;
    if (query.histogram && !histogram_) {
        Histogram& histogram = histogram_.emplace(measure_histogram(executor_, catalogue_, run.result()));
        histogram.range = units.true_range(histogram.range);
        histogram.mean = units.true_value(histogram.mean);
    }
    inspection.histogram = histogram_;
    if (query.arrays && !arrays_) arrays_ = read_arrays(frame_inputs);
    if (query.arrays)
        inspection.arrays = *arrays_;
    else
        earlier_runs_.clear();
    if (query.snapshot) inspection.snapshot = ImageHandle(executor_.download(run.result()));
    return inspection;
}

}  // namespace cleave
