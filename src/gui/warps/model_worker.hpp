#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "core/thread_pool.hpp"
#include "gui/warps/model_jobs.hpp"

namespace cleave {

/// A ModelWorker runs one job of the modelled GPU at a time, on a thread of low priority and with an engine
/// of its own. The window therefore never waits for the model.
class ModelWorker {
public:
    /// The model runs some launches on the device, so users' code must pass `preflight` first.
    ModelWorker(const Catalogue& catalogue, Device device, std::shared_ptr<Preflight> preflight);
    ~ModelWorker() { cancel(); }
    ModelWorker(const ModelWorker&) = delete;
    ModelWorker& operator=(const ModelWorker&) = delete;

    /// Starts a job. The previous one's answer must have been taken.
    void begin(const ModelJob& job, Request request, SourceTexts texts);
    void cancel() { stop_.request_stop(); }

    bool has_ended() const { return running_.is_ready(); }
    /// Returns the answer, or nothing if the job was cancelled.
    std::optional<ModelAnswer> take();

    const Device& device() const { return device_; }

private:
    Engine& engine();

    const Catalogue& catalogue_;
    Device device_;
    ThreadPool pool_;  // This is not the window's pool, because a thread's priority cannot be raised again.
    std::shared_ptr<Preflight> preflight_;
    std::optional<Executor> executor_;  // The first job creates this, because that is slow.
    std::optional<Engine> engine_;
    std::stop_source stop_;
    Task<std::optional<ModelAnswer>> running_;  // This is last, because its destructor waits for the job.
};

}  // namespace cleave
