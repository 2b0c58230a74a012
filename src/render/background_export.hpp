#pragma once

#include <atomic>
#include <future>

#include "render/rendering.hpp"

namespace cleave {

/// Saves a still or records a clip in the background, with a context of its own, while the window goes on.
/// Every frame is computed, however long that takes. Ending the scope cancels it and leaves no half file.
class BackgroundExport {
public:
    /// The request's sink and look are ignored. Users' kernels are tried first if `with_preflight`.
    /// A camera can be open only once, so end its Playback before this.
    BackgroundExport(const Catalogue& catalogue, const Device& device, Request request, RenderOptions options,
                     bool with_preflight = false);
    ~BackgroundExport() { stop_.request_stop(); }

    /// From 0 to 1.
    double progress() const { return progress_; }
    bool is_done() const { return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }

    /// Waits for the end, and throws if it failed.
    const RenderResult& result() const { return result_.get(); }

private:
    std::atomic<double> progress_ = 0;
    std::stop_source stop_;
    std::shared_future<RenderResult> result_;  // last, as its end waits for the thread
};

}  // namespace cleave
