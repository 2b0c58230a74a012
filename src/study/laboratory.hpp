#pragma once

#include <future>
#include <variant>

#include "core/instrument.hpp"
#include "study/footprint.hpp"

namespace cleave {

struct Experiment {
    Instrument instrument = Instrument::Why;
    Request request;
    Moment moment;
    std::string stage;  ///< that ends the launch to make a heat map of
    Rect pixel;         ///< to find the footprint of
};

/// Runs one experiment at a time, on a thread and in an OpenCL context of its own, so that the window neither
/// waits for it nor has its buffers touched.
class Laboratory {
public:
    using Result = std::variant<std::vector<Diagnosis>, Passages, HeatMap, std::vector<Footprint>, Standings>;

    Laboratory(const Catalogue& catalogue, Device device, std::shared_ptr<Trial> trial);
    ~Laboratory() { cancel(); }
    Laboratory(const Laboratory&) = delete;
    Laboratory& operator=(const Laboratory&) = delete;

    /// Only once the last one has been taken.
    void begin(Experiment experiment);
    void cancel() { stop_.request_stop(); }
    bool has_ended() const;

    /// Nothing if it was cancelled. Throws what the experiment did.
    std::optional<Result> take();

    const Device& device() const { return device_; }

private:
    Result carry_out(const Experiment& experiment);

    const Catalogue& catalogue_;
    Device device_;
    std::shared_ptr<Trial> trial_;
    std::optional<Executor> executor_;  // made by the first experiment, as that takes a while
    std::optional<Engine> engine_;
    std::optional<Tracer> tracer_;
    std::pair<std::uint64_t, std::int64_t> traced_;  // its request's serial, and its frame
    std::stop_source stop_;
    std::future<Result> running_;  // last, so that it ends first
};

}  // namespace cleave
