#pragma once

#include <variant>

#include "core/thread_pool.hpp"
#include "profiler/footprint/footprint_tracer.hpp"
#include "profiler/instrument.hpp"

namespace cleave {

struct MeasurementRequest {
    Instrument instrument = Instrument::Why;
    Request request;
    FrameInputs frame_inputs;
    std::string stage;  ///< that ends the launch to make a heat map of
    Rect pixel;         ///< to find the footprint of
};

/// Runs one experiment at a time, on a thread and in an OpenCL context of its own, so that the window neither
/// waits for it nor has its buffers touched.
class MeasurementWorker {
public:
    using Result =
        std::variant<std::vector<Diagnosis>, CommandTimeline, HeatMap, std::vector<Footprint>, RaceResults>;

    MeasurementWorker(ThreadPool& pool, const Catalogue& catalogue, Device device,
                      std::shared_ptr<Preflight> preflight);
    ~MeasurementWorker() { cancel(); }
    MeasurementWorker(const MeasurementWorker&) = delete;
    MeasurementWorker& operator=(const MeasurementWorker&) = delete;

    /// Only once the last one has been taken.
    void begin(MeasurementRequest measurement);
    void cancel() { stop_.request_stop(); }
    bool has_ended() const;

    /// Nothing if it was cancelled. Throws what the experiment did.
    std::optional<Result> take();

    const Device& device() const { return device_; }

private:
    Result carry_out(const MeasurementRequest& measurement);

    ThreadPool& pool_;
    const Catalogue& catalogue_;
    Device device_;
    std::shared_ptr<Preflight> preflight_;
    std::optional<Executor> executor_;  // made by the first experiment, as that takes a while
    std::optional<Engine> engine_;
    std::optional<FootprintTracer> tracer_;
    std::pair<std::uint64_t, std::int64_t> traced_;  // its request's serial, and its frame
    std::stop_source stop_;
    Task<Result> running_;  // last, so that it ends first
};

}  // namespace cleave
