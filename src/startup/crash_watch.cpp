#include "startup/crash_watch.hpp"

#include <chrono>
#include <list>

#include "startup/own_process.hpp"

namespace cleave {

struct CrashWatch::Launches {
    struct Launch {
        cl_event event;  // The driver keeps it until the launch has finished.
        Explain explain;
    };

    // A kernel can crash before the call that enqueues it has returned, so a crash first waits for this lock.
    std::recursive_timed_mutex enqueueing;
    std::mutex mutex;
    std::list<Launch> unfinished;  // oldest first
};

cl::Event CrashWatch::watch(const std::function<cl::Event()>& enqueue, Explain explain) {
    std::call_once(started_, [this] {
        launches_ = std::make_shared<Launches>();
        explain_crashes([launches = launches_]() -> std::optional<std::string> {
            const std::unique_lock enqueued(launches->enqueueing, std::chrono::seconds(5));
            const std::scoped_lock lock(launches->mutex);
            if (launches->unfinished.empty()) return std::nullopt;
            const Launches::Launch& oldest = launches->unfinished.front();
            return oldest.explain(cl::Event(oldest.event, true));
        });
    });
    struct Entry {
        std::shared_ptr<Launches> launches;
        std::list<Launches::Launch>::iterator launch;
    };
    const auto forget = [](cl_event /*event*/, cl_int /*status*/, void* data) {
        const std::unique_ptr<Entry> entry(static_cast<Entry*>(data));
        const std::scoped_lock lock(entry->launches->mutex);
        entry->launches->unfinished.erase(entry->launch);
    };
    const std::scoped_lock enqueueing(launches_->enqueueing);
    cl::Event launch = enqueue();
    std::unique_lock lock(launches_->mutex);
    auto& unfinished = launches_->unfinished;
    auto* entry = new Entry{launches_, unfinished.insert(unfinished.end(), {launch(), std::move(explain)})};
    lock.unlock();
    if (clSetEventCallback(launch(), CL_COMPLETE, forget, entry) != CL_SUCCESS) forget(nullptr, 0, entry);
    return launch;
}

}  // namespace cleave
