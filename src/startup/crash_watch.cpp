#include "startup/crash_watch.hpp"

#include <list>
#include <optional>

#include "startup/own_process.hpp"

namespace cleave {

struct CrashWatch::Launches {
    std::mutex mutex;
    std::list<std::string> messages;  // of the unfinished launches, oldest first
};

void CrashWatch::watch(cl::Event launch, std::string message) {
    std::call_once(started_, [this] {
        launches_ = std::make_shared<Launches>();
        explain_crashes([launches = launches_]() -> std::optional<std::string> {
            const std::scoped_lock lock(launches->mutex);
            return launches->messages.empty() ? std::nullopt : std::optional(launches->messages.front());
        });
    });
    struct Entry {
        std::shared_ptr<Launches> launches;
        std::list<std::string>::iterator message;
    };
    const auto forget = [](cl_event /*event*/, cl_int /*status*/, void* data) {
        const std::unique_ptr<Entry> entry(static_cast<Entry*>(data));
        const std::scoped_lock lock(entry->launches->mutex);
        entry->launches->messages.erase(entry->message);
    };
    std::unique_lock lock(launches_->mutex);
    auto* entry =
        new Entry{launches_, launches_->messages.insert(launches_->messages.end(), std::move(message))};
    lock.unlock();
    if (clSetEventCallback(launch(), CL_COMPLETE, forget, entry) != CL_SUCCESS) forget(nullptr, 0, entry);
}

}  // namespace cleave
