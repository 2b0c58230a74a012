#include "engine/address_check.hpp"

#include "compute/pacer.hpp"

namespace cleave {

AddressCheck::AddressCheck(const Device& cpu)
    : trial_(cpu, Trial::Purpose::Addresses), thread_([this](const std::stop_token& stop) { work(stop); }) {}

void AddressCheck::submit(Trial::Task task) {
    const std::size_t code = hash_of_users_code(task.plans.real);
    const std::scoped_lock lock(mutex_);
    if (std::exchange(code_, code) != code) {
        waiting_.clear();
        finding_.reset();
        is_outdated_ = true;
    }
    std::erase_if(waiting_, [&](const Trial::Task& other) { return other.setting == task.setting; });
    waiting_.push_back(std::move(task));
    changed_.notify_all();
}

std::optional<std::string> AddressCheck::take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(finding_, std::nullopt);
}

std::optional<std::string> AddressCheck::wait() {
    constexpr std::chrono::seconds longest_wait{10};
    std::unique_lock lock(mutex_);
    const auto is_done = [&] {
        return thread_.get_stop_token().stop_requested() || (waiting_.empty() && !is_working_);
    };
    if (!changed_.wait_for(lock, longest_wait, is_done)) thread_.request_stop();
    return std::exchange(finding_, std::nullopt);
}

void AddressCheck::work(const std::stop_token& stop) {
    trial_.give_up_when([this, stop] {
        const std::scoped_lock lock(mutex_);
        return stop.stop_requested() || is_outdated_;
    });
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return !waiting_.empty(); }) && !stop.stop_requested()) {
        const Trial::Task task = std::move(waiting_.front());
        waiting_.pop_front();
        is_working_ = true;
        is_outdated_ = false;
        lock.unlock();
        const auto finding = finding_in(task);
        lock.lock();
        if (finding && !is_outdated_ && !finding_) finding_ = finding;
        is_working_ = false;
        changed_.notify_all();
    }
}

std::optional<std::string> AddressCheck::finding_in(const Trial::Task& task) {
    try {
        trial_.approve(task, {});
    } catch (const Accident& accident) {
        return fmt::format("{}. The CPU found this, which a GPU may hide", accident.what());
    } catch (const Cancelled&) {
        return std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt;  // such as code that only the GPU's compiler accepts
    }
    return std::nullopt;
}

}  // namespace cleave
