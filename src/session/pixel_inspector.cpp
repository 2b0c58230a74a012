#include "session/pixel_inspector.hpp"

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
    if (is_stale || (native_->is_animated() && frame_inputs.frame != frame_)) {
        frame_inputs.steps = 0;
        frame_inputs.restarts = false;
        run.enqueue(frame_inputs);
        frame_ = frame_inputs.frame;
        histogram_.reset();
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
    if (query.snapshot) inspection.snapshot = ImageHandle(executor_.download(run.result()));
    return inspection;
}

}  // namespace cleave
