#pragma once

#include <atomic>

#include "core/thread_pool.hpp"
#include "render/rendering.hpp"

namespace cleave {

/// Saves a still or records a clip in the background, with a context of its own, while the window goes on.
/// Every frame is computed, however long that takes. Ending the scope cancels it and leaves no half file.
class BackgroundExport {
public:
    /// The request's sink and look are ignored. Users' kernels are tried first if there is a `preflight`.
    /// A camera can be open only once, so end its Playback before this.
    BackgroundExport(ThreadPool& pool, const Catalogue& catalogue, const Device& device, Request request,
                     RenderOptions options, std::shared_ptr<Preflight> preflight = nullptr);
    ~BackgroundExport() { stop_.request_stop(); }

    /// From 0 to 1.
    double progress() const { return progress_; }
    bool is_done() const { return !result_.is_pending() || result_.is_ready(); }

    /// Waits for the end, and throws if it failed. Call it once.
    RenderResult take_result() { return result_.take(); }

private:
    std::atomic<double> progress_ = 0;
    std::stop_source stop_;
    Task<RenderResult> result_;  // last, as its end waits for the thread
};

}  // namespace cleave
