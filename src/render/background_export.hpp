#pragma once

#include <atomic>
#include <memory>
#include <stop_token>

#include "core/thread_pool.hpp"
#include "render/rendering.hpp"

namespace cleave {

/// Saves a still or records a clip in the background, in its own OpenCL context, while the window keeps
/// running. Every frame is computed, however long that takes. Destroying the export cancels it and leaves no
/// partial file.
class BackgroundExport {
public:
    /// The request's sink and view settings are ignored. If there is a `preflight`, it tests users' kernels
    /// first. A camera can be opened only once, so destroy its Playback before calling this.
    BackgroundExport(ThreadPool& pool, const Catalogue& catalogue, const Device& device, Request request,
                     RenderOptions options, std::shared_ptr<Preflight> preflight = nullptr);
    ~BackgroundExport() { stop_.request_stop(); }

    /// Returns the progress, from 0 to 1.
    double progress() const { return progress_; }
    bool is_done() const { return !result_.is_pending() || result_.is_ready(); }

    /// Waits for the export to finish, and throws if it failed. Call it only once.
    RenderResult take_result() { return result_.take(); }

private:
    std::atomic<double> progress_ = 0;
    std::stop_source stop_;
    Task<RenderResult> result_;  // declared last, because its destructor waits for the job
};

}  // namespace cleave
