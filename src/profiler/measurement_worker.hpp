#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "core/thread_pool.hpp"
#include "profiler/footprint/footprint_tracer.hpp"
#include "profiler/instrument.hpp"

namespace cleave {

/// Which instrument to run, and on what.
struct MeasurementRequest {
    Instrument instrument = Instrument::Why;
    Request request;
    FrameInputs frame_inputs;
    std::string stage;  ///< for a heat map: the last stage of the launch to measure
    Rect pixel;         ///< for a footprint: the pixel to trace
};

/// Runs one measurement at a time, in the background and in its own OpenCL context. The window therefore
/// never waits for a measurement, and its buffers are not touched.
class MeasurementWorker {
public:
    using Result = std::variant<std::vector<LaunchAnalysis>, CommandTimeline, HeatMap, std::vector<Footprint>,
                                RaceResults>;

    MeasurementWorker(ThreadPool& pool, const Catalogue& catalogue, Device device,
                      std::shared_ptr<Preflight> preflight);
    ~MeasurementWorker() { cancel(); }
    MeasurementWorker(const MeasurementWorker&) = delete;
    MeasurementWorker& operator=(const MeasurementWorker&) = delete;

    /// Starts a measurement. The previous one's result must have been taken.
    void begin(MeasurementRequest measurement);
    void cancel() { stop_.request_stop(); }
    bool has_ended() const;

    /// Returns the result, or nothing if the measurement was cancelled. Rethrows any error from the
    /// measurement.
    std::optional<Result> take();

    const Device& device() const { return device_; }

private:
    Result measure(const MeasurementRequest& measurement);

    ThreadPool& pool_;
    const Catalogue& catalogue_;
    Device device_;
    std::shared_ptr<Preflight> preflight_;
    std::optional<Executor> executor_;  // created by the first measurement, because that is slow
    std::optional<Engine> engine_;
    std::optional<FootprintTracer> tracer_;
    std::pair<std::uint64_t, std::int64_t> traced_;  // the serial number and frame that `tracer_` is for
    std::stop_source stop_;
    Task<Result> running_;  // declared last, because its destructor waits for the job
};

}  // namespace cleave
