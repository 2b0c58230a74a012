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

    /// One piece of work. Two jobs with the same name and generation are the same.
    struct Job {
        std::string name;
        std::uint64_t generation = 0;
        std::function<Outcome(const GetPreviewer&, const std::stop_token&)> run;
    };
    /// What a job has made.
    struct Finished {
        std::string name;
        std::uint64_t generation = 0;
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
    std::optional<Job> running_;  // has only the job's name and generation, and is empty once it is cancelled
    std::stop_source cancel_;
    std::vector<Finished> finished_;
    std::jthread thread_;  // declared last, so that it is joined first
};

}  // namespace cleave
