#include "player/session_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

namespace cleave {
namespace {

/// A lost device is reopened only this often in this time, because a kernel may reset it on every run.
constexpr std::size_t max_losses = 3;
constexpr double loss_window_ms = 60'000;

}  // namespace

SessionSet::SessionSet(SessionOptions options, const Catalogue& catalogue, std::vector<Device> devices,
                       Document document, Request request)
    : options_(std::move(options)),
      catalogue_(catalogue),
      devices_(std::move(devices)),
      active_(std::make_unique<DeviceSession>(
          connect_wanted_device(devices_, options_.device, options_.interop, catalogue), options_, catalogue,
          pool_, std::move(document), std::move(request), options_.starts_paused)) {
    active_->player.set_frame_limit(options_.frame_limit);
}

/// Returns a copy of the active session on that device. Even if the options require sharing, the copy may
/// fall back to copying frames, since that requirement is only for the first device.
std::unique_ptr<DeviceSession> SessionSet::copy_of_active(const Device& device) {
    const InteropMode mode = options_.interop == InteropMode::Copy ? InteropMode::Copy : InteropMode::Auto;
    const auto known_error = sharing_errors_.find(device.index);
    return copy_of_active(known_error != sharing_errors_.end()
                              ? connect_by_copying(device, known_error->second)
                              : connect_to_gl(device, mode, catalogue_));
}

std::unique_ptr<DeviceSession> SessionSet::copy_of_active(GlConnection connection) {
    auto copy = std::make_unique<DeviceSession>(
        std::move(connection), options_, catalogue_, pool_, active_->session.workspace().document(),
        Request{.shape = active_->session.workspace().request().shape}, true);
    copy->session.workspace().copy_from(active_->session.workspace());
    return copy;
}

std::vector<DeviceSession*> SessionSet::all() const {
    std::vector<DeviceSession*> all{active_.get(), second_device_.get(), preloading_.get()};
    std::erase(all, nullptr);
    return all;
}

void SessionSet::switch_to(std::size_t device) {
    if (device == active_->device().index) return;
    const bool was_second_device = second_device_ && second_device_->device().index == device;
    if (was_second_device) {
        second_device_->session.workspace().copy_from(active_->session.workspace());
        second_device_->player.take_frame_count_of(active_->player);
        std::swap(active_, second_device_);
        return stop_preloading();
    }
    stop_preloading();
    preloading_ = copy_of_active(devices_.at(device));
    is_switching_ = true;
    has_sent_state_ = false;
}

void SessionSet::finish_switch() {
    if (const auto error = preloading_->session.messages().error();
        error && !preloading_->session.prepared()) {
        active_->session.messages().set_error(
            Error("{} cannot run this: {}", preloading_->device().name, error->what()));
        stop_preloading();
    } else if (preloading_->picture() != nullptr && !std::exchange(has_sent_state_, true)) {
        // The state is sent only once the kernels are built. Otherwise the picture would jump back by the
        // time that the build took.
        preloading_->player.clear();
        preloading_->session.workspace().resume(active_->player.save_simulation());
    } else if (preloading_->picture() != nullptr || preloading_->session.workspace().lacks_input()) {
        preloading_->session.workspace().copy_from(active_->session.workspace());
        replace_active(std::move(preloading_));
    }
}

/// Replaces the active session if its latest error came from a lost device or from failed sharing.
void SessionSet::recover() {
    const std::optional<Error> error = active_->session.messages().error();
    if (std::exchange(handled_error_, error) == error || !error) return;
    const Device device = active_->device();
    const std::string sharing_error = active_->connection.presenter->sharing_error();
    std::erase_if(since_losses_, [](const Stopwatch& since) { return since.ms() > loss_window_ms; });
    try {
        if (active_->connection.executor->is_lost()) {
            if (since_losses_.size() == max_losses) return;
            since_losses_.emplace_back();
            replace_active(options_.interop == InteropMode::Shared
                               ? copy_of_active(connect_to_gl(device, InteropMode::Shared, catalogue_))
                               : copy_of_active(device));
            active_->session.messages().set(
                MessageLog::Topic::Window,
                {fmt::format("{} was lost, and has been opened again: {}", device.name, error->what())});
        } else if (!sharing_error.empty() && options_.interop != InteropMode::Shared) {
            sharing_errors_[device.index] = "sharing failed: " + sharing_error;
            std::unique_ptr<DeviceSession> copying = copy_of_active(device);
            copying->session.workspace().resume(active_->player.save_simulation());
            replace_active(std::move(copying));
            active_->session.messages().set(
                MessageLog::Topic::Window,
                {fmt::format("Sharing failed, so frames are now copied: {}", sharing_error)});
        }
    } catch (const std::exception& failure) {
        handled_error_ =
            Error("{}; and {} could not be opened again: {}", error->what(), device.name, describe(failure));
        active_->session.fail(*handled_error_);
    }
}

void SessionSet::replace_active(std::unique_ptr<DeviceSession> replacement) {
    replacement->player.take_clock_of(active_->player);
    replacement->player.take_frame_count_of(active_->player);
    replacement->player.set_paused(active_->player.is_paused());
    active_ = std::move(replacement);
    handled_error_.reset();
    stop_preloading();
}

void SessionSet::race(std::optional<std::size_t> device) {
    if (is_switching_) stop_preloading();
    if (device) require_two_devices(active_->device(), devices_.at(*device));
    second_device_ = device ? copy_of_active(devices_.at(*device)) : nullptr;
    if (!second_device_) return;
    second_device_->player.set_paused(active_->player.is_paused());
    active_->player.restart();
}

void SessionSet::preload(const PlaylistItem& item) {
    if (!preloading_) preloading_ = copy_of_active(active_->device());
    preloading_->player.clear();
    preloading_->player.set_paused(true);
    preloading_->session.workspace().copy_from(active_->session.workspace());
    preloading_->session.workspace().play(item);
    preloading_->player.restart();
    has_next_item_ = true;
}

bool SessionSet::is_next_item_ready() const {
    return has_next_item_ && preloading_->picture() != nullptr;
}

std::optional<Error> SessionSet::next_item_error() const {
    return has_next_item_ && !is_next_item_ready() ? preloading_->session.messages().error() : std::nullopt;
}

void SessionSet::switch_to_next_item(const PlaylistItem& item) {
    // The user may have changed other pipelines since the item was preloaded.
    preloading_->session.workspace().copy_from(active_->session.workspace());
    preloading_->session.workspace().play(item);
    has_next_item_ = false;
    serial_in_race_.reset();
    preloading_->player.set_paused(active_->player.is_paused());
    preloading_->player.take_frame_count_of(active_->player);
    std::swap(active_, preloading_);
    preloading_->player.release_buttons();
    if (active_->device().is_cpu()) preloading_->player.set_paused(true);
}

void SessionSet::stop_preloading() {
    preloading_.reset();
    has_next_item_ = is_switching_ = false;
    serial_in_race_.reset();
}

void SessionSet::point(const MouseInput& mouse) {
    active_->player.point(mouse);
    if (second_device_) second_device_->player.point(mouse);
}

void SessionSet::set_paused(bool paused) {
    active_->player.set_paused(paused);
    if (second_device_) second_device_->player.set_paused(paused);
}

void SessionSet::step() {
    active_->player.step();
    if (second_device_) second_device_->player.step();
}

void SessionSet::reset_state(const std::string& name) {
    active_->player.reset_state(name);
    if (second_device_) second_device_->player.reset_state(name);
}

void SessionSet::go_back(std::int64_t steps) {
    set_paused(true);
    active_->player.go_back(steps);
}

void SessionSet::restart() {
    active_->session.workspace().release_size();
    active_->player.restart();
    if (second_device_) second_device_->player.restart();
}

bool SessionSet::update() {
    bool has_changed = active_->session.watch_files();
    for (DeviceSession* each : all()) {
        if (each == second_device_.get() &&
            serial_in_race_ != active_->session.workspace().request().serial) {
            serial_in_race_ = active_->session.workspace().request().serial;
            second_device_->session.workspace().copy_from(active_->session.workspace());
        }
        if (bounds_) each->session.workspace().set_bounds(*bounds_);
        has_changed = each->session.update() || has_changed;
        each->player.set_racing(second_device_ && each != preloading_.get());
    }
    if (second_device_ && !second_device_->session.prepared() && second_device_->session.messages().error() &&
        !active_->session.messages().error()) {
        active_->session.messages().set_error(Error("{} cannot race: {}", second_device_->device().name,
                                                    second_device_->session.messages().error()->what()));
        second_device_.reset();
    }
    if (is_switching_) finish_switch();
    recover();
    return has_changed;
}

bool SessionSet::is_idle() const {
    return std::ranges::all_of(all(), [](const DeviceSession* each) {
        return each->player.is_idle() && !each->session.is_preparing();
    });
}

bool SessionSet::cancel_and_check_stuck() const {
    return std::ranges::any_of(all(), [](DeviceSession* each) {
        each->connection.presenter->cancel();
        return !each->connection.presenter->wait_for(std::chrono::seconds(1));
    });
}

}  // namespace cleave
