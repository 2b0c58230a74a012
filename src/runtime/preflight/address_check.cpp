#include "runtime/preflight/address_check.hpp"

#include <chrono>
#include <utility>

#include "runtime/launch_pacer.hpp"

namespace cleave {

AddressCheck::AddressCheck(const Strings& server, const Device& cpu)
    : preflight_(server, cpu, Preflight::Purpose::Addresses),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

void AddressCheck::submit(Preflight::Task task) {
    const CodeKey code = task.plans.real.users_code().value();
    const std::scoped_lock lock(mutex_);
    if (std::exchange(code_, code) != code) {
        waiting_.clear();
        out_of_bounds_.reset();
        is_outdated_ = true;
    }
    std::erase_if(waiting_, [&](const Preflight::Task& other) { return other.setting == task.setting; });
    waiting_.push_back(std::move(task));
    changed_.notify_all();
}

std::optional<KernelCrash> AddressCheck::take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(out_of_bounds_, std::nullopt);
}

std::optional<KernelCrash> AddressCheck::wait() {
    constexpr std::chrono::seconds timeout{10};
    std::unique_lock lock(mutex_);
    const auto is_done = [&] {
        return thread_.get_stop_token().stop_requested() || (waiting_.empty() && !is_working_);
    };
    if (!changed_.wait_for(lock, timeout, is_done)) thread_.request_stop();
    return std::exchange(out_of_bounds_, std::nullopt);
}

void AddressCheck::work(const std::stop_token& stop) {
    preflight_.cancel_when([this, stop] {
        const std::scoped_lock lock(mutex_);
        return stop.stop_requested() || is_outdated_;
    });
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return !waiting_.empty(); }) && !stop.stop_requested()) {
        const Preflight::Task task = std::move(waiting_.front());
        waiting_.pop_front();
        is_working_ = true;
        is_outdated_ = false;
        lock.unlock();
        const auto found = find_out_of_bounds(task);
        lock.lock();
        if (found && !is_outdated_ && !out_of_bounds_) out_of_bounds_ = found;
        is_working_ = false;
        changed_.notify_all();
    }
}

std::optional<KernelCrash> AddressCheck::find_out_of_bounds(const Preflight::Task& task) {
    try {
        preflight_.approve(task, {});
    } catch (const KernelCrash& crash) {
        return KernelCrash(crash.diagnostics()[0], ". The CPU found this, which a GPU may hide");
    } catch (const Cancelled&) {
        return std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt;  // for example, only the GPU's compiler may accept the code
    }
    return std::nullopt;
}

}  // namespace cleave
