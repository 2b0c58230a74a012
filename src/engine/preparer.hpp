#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "engine/engine.hpp"

namespace cleave {

/// Prepares requests on a thread of its own, so that the window never waits for a build.
/// A request that has not been started gives way to a newer one.
class Preparer {
public:
    struct Outcome {
        std::shared_ptr<Prepared> prepared;  ///< null on failure
        std::string error;
    };

    Preparer(const Catalogue& catalogue, Executor& executor);

    void submit(Request request);

    /// The newest outcome that has not been taken.
    std::optional<Outcome> take();

    /// Whether an outcome is on its way or waiting.
    bool is_busy() const;

private:
    void work(const std::stop_token& stop);

    Engine engine_;
    mutable std::mutex mutex_;
    std::condition_variable_any wake_;
    std::optional<Request> request_;
    std::optional<Outcome> outcome_;
    bool working_ = false;
    std::jthread thread_;  // last, so that it ends first
};

}  // namespace cleave
