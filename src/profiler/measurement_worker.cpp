#include "profiler/measurement_worker.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "profiler/heat_map.hpp"
#include "profiler/launch_analysis.hpp"
#include "profiler/race.hpp"
#include "profiler/timeline.hpp"

namespace cleave {
namespace {

/// Returns a thumbnail in which each pixel is the maximum of those that it covers, so that a single wrong
/// pixel still shows.
Image thumbnail_of(const Image& differences) {
    constexpr Size max_size{96, 64};
    if (differences.values.empty()) return {};
    const Size size = differences.size;
    const Size small =
        size.width <= max_size.width && size.height <= max_size.height ? size : fit_within(size, max_size);
    Image thumbnail{small, 1, 0, std::vector<float>(small.area())};
    for (std::int64_t y = 0; y < size.height; ++y) {
        for (std::int64_t x = 0; x < size.width; ++x) {
            float& cell =
                thumbnail.values[y * small.height / size.height * small.width + x * small.width / size.width];
            cell = std::max(cell, differences.at(static_cast<int>(x), static_cast<int>(y)));
        }
    }
    return thumbnail;
}

RaceResults race_all(Engine& engine, Request request) {
    request.stage.clear();
    RaceResults results = race_variants(engine, request, strings_of(request.chain.variants, &Variant::name));
    for (RaceResults::Entry& entry : results.entries) entry.differences = thumbnail_of(entry.differences);
    return results;
}

}  // namespace

MeasurementWorker::MeasurementWorker(ThreadPool& pool, const Catalogue& catalogue, Device device,
                                     std::shared_ptr<Preflight> preflight)
    : pool_(pool), catalogue_(catalogue), device_(std::move(device)), preflight_(std::move(preflight)) {}

void MeasurementWorker::begin(MeasurementRequest measurement) {
    Request& request = measurement.request;
    request.view_settings.reset();
    request.simulation.reset();
    request.stop = (stop_ = {}).get_token();
    if (preflight_) preflight_->cancel_when([stop = request.stop] { return stop.stop_requested(); });
    running_ = pool_.submit([this, wanted = std::move(measurement)] { return measure(wanted); });
}

bool MeasurementWorker::has_ended() const {
    return running_.is_ready();
}

std::optional<MeasurementWorker::Result> MeasurementWorker::take() {
    try {
        Result result = running_.take();
        return stop_.stop_requested() ? std::nullopt : std::optional(std::move(result));
    } catch (const Cancelled&) {
        return std::nullopt;
    }
}

MeasurementWorker::Result MeasurementWorker::measure(const MeasurementRequest& measurement) {
    const auto& [instrument, request, frame_inputs, stage, pixel] = measurement;
    if (engine_ && executor_->is_lost()) {
        tracer_.reset();
        engine_.reset();
    }
    Engine& engine = engine_ ? *engine_ : engine_.emplace(catalogue_, executor_.emplace(device_), preflight_);
    const decltype(traced_) wanted{request.serial, frame_inputs.frame};
    if (instrument != Instrument::Footprint || std::exchange(traced_, wanted) != wanted) tracer_.reset();
    switch (instrument) {
        case Instrument::Timeline: return record_timeline(engine, request);
        case Instrument::Groups: return measure_heat_map(engine, request, stage, frame_inputs);
        case Instrument::Race: return race_all(engine, request);
        case Instrument::Footprint:
            return (tracer_ ? *tracer_ : tracer_.emplace(engine, request, frame_inputs))
                .trace(pixel.x, pixel.y, request.stop);
        default: return analyse_launches(engine, request);
    }
}

}  // namespace cleave
