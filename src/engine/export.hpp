#pragma once

#include <atomic>
#include <future>

#include "engine/rendering.hpp"

namespace cleave {

/// Saves a still or records a clip in the background, with a context of its own, while the window goes on.
/// Every frame is computed, however long that takes. Ending the scope cancels it and leaves no half file.
class Export {
public:
    /// The request's sink and look are ignored. Users' kernels are tried first if `with_trial`.
    /// A camera can be open only once, so end its Playback before this.
    Export(const Catalogue& catalogue, const Device& device, Request request, Order order,
           bool with_trial = false);
    ~Export() { stop_.request_stop(); }

    /// From 0 to 1.
    double progress() const { return progress_; }
    bool is_done() const { return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }

    /// Waits for the end, and throws if it failed.
    const Rendered& result() const { return result_.get(); }

private:
    std::atomic<double> progress_ = 0;
    std::stop_source stop_;
    std::shared_future<Rendered> result_;  // last, as its end waits for the thread
};

}  // namespace cleave
