#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <variant>

#include "preview/previewer.hpp"

namespace cleave {

/// A PreviewWorker runs a Previewer on a thread of its own, one job after another. No call waits for a job.
class PreviewWorker {
public:
    /// A null thumbnail means that there is none. An Error says why the job failed.
    using Outcome = std::variant<std::shared_ptr<const Thumbnail>, LineProfile, Error>;
    /// Returns the previewer. The device is opened at the first call, so a job that only reads a file is
    /// quick.
    using GetPreviewer = std::function<Previewer&()>;

    enum class JobKind { LoadsGallery, RendersGallery, RendersThumbnail, ReadsProfile };
    /// Two jobs with the same key are the same.
    struct JobKey {
        JobKind kind = JobKind::LoadsGallery;
        std::string name;
        std::uint64_t generation = 0;

        bool operator==(const JobKey&) const = default;
    };
    /// One piece of work.
    struct Job {
        JobKey key;
        std::function<Outcome(const GetPreviewer&, const std::stop_token&)> run;
    };
    /// What a job has made.
    struct Finished {
        JobKey key;
        Outcome outcome;
        double ms = 0;
    };

    /// `preflight_server` is the command that tries users' code, if there is one.
    PreviewWorker(const Catalogue& catalogue, Device device, std::optional<Strings> preflight_server);

    /// Replaces the jobs that are waiting. The running job is cancelled, unless it is among the new ones.
    void set_jobs(std::vector<Job> jobs);
    std::vector<Finished> take_finished();

    /// Returns whether a job is waiting, or is running and has not been cancelled, or has a result to take.
    bool is_busy() const;
    const Device& device() const { return device_; }

private:
    void work(const std::stop_token& stop);

    const Catalogue& catalogue_;
    const Device device_;
    const std::optional<Strings> preflight_server_;

    mutable std::mutex mutex_;  // guards the members below
    std::condition_variable_any wake_;
    std::deque<Job> waiting_;
    std::optional<JobKey> running_;  // is empty once the job is cancelled
    std::stop_source cancel_;
    std::vector<Finished> finished_;
    std::jthread thread_;  // declared last, so that it is joined first
};

}  // namespace cleave
