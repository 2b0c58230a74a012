#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "runtime/preflight/preflight.hpp"

namespace cleave {

/// Tries a GPU's code on a CPU device too, on a thread of its own. A GPU reads outside a buffer without a
/// word, and a CPU does not. Code that the CPU cannot build, or cannot finish in time, passes.
class AddressCheck {
public:
    AddressCheck(const Strings& server, const Device& cpu);

    /// Work for other code is dropped, and so is work that waits with the same setting.
    void submit(Preflight::Task task);

    /// A message that names a kernel of the latest code, if one has strayed since the last call.
    std::optional<KernelCrash> take();

    /// As `take`, once all is tried. After one wait that is too long, the check is given up for good.
    std::optional<KernelCrash> wait();

private:
    void work(const std::stop_token& stop);
    std::optional<KernelCrash> finding_in(const Preflight::Task& task);

    Preflight preflight_;
    std::mutex mutex_;  // for all below
    std::condition_variable_any changed_;
    std::deque<Preflight::Task> waiting_;
    CodeKey code_;  // of the latest task
    bool is_working_ = false, is_outdated_ = false;
    std::optional<KernelCrash> finding_;
    std::jthread thread_;  // last, so that it ends first
};

}  // namespace cleave
