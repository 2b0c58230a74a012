#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/timing/stopwatch.hpp"
#include "player/device_session.hpp"

namespace cleave {

/// Holds all the sessions that the window runs. The active session is the one on show. There may also be one
/// on a second device, which races it, and one that is preloading in order to replace it. Use this class only
/// where the window's GL context is current.
class SessionSet {
public:
    SessionSet(SessionOptions options, const Catalogue& catalogue, std::vector<Device> devices,
               Document document, Request request);

    DeviceSession& active() { return *active_; }
    const DeviceSession& active() const { return *active_; }
    const DeviceSession* second_device() const { return second_device_.get(); }
    std::vector<DeviceSession*> all() const;
    const SessionOptions& options() const { return options_; }
    /// Returns the pool that runs all the window's background jobs.
    ThreadPool& pool() { return pool_; }
    const std::vector<Device>& devices() const { return devices_; }

    /// Starts moving to another device. The picture keeps playing until that device is ready, and a
    /// simulation keeps its state.
    void switch_to(std::size_t device);
    bool is_switching() const { return is_switching_; }

    /// Starts a race against that device. Pass nothing to end the race.
    void race(std::optional<std::size_t> device);

    /// Builds the next item in the preloading session, and draws its first frame there. Switching device
    /// drops the item.
    void preload(const PlaylistItem& item);
    void drop_next_item() { has_next_item_ = false; }
    bool has_next_item() const { return has_next_item_; }
    bool is_next_item_ready() const;

    /// Returns the error that stops the next item from becoming ready, if there is one.
    std::optional<Error> next_item_error() const;

    /// Makes the preloaded session the active one. `item` is the current version of the preloaded item. The
    /// replaced session becomes the preloading one, and keeps playing until the next `preload`. On a CPU it
    /// is paused instead, because the two would slow each other down.
    void switch_to_next_item(const PlaylistItem& item);
    const DeviceSession* preloading() const { return preloading_.get(); }
    void stop_preloading();

    /// Sets the space that the window has for one picture.
    void set_bounds(Size bounds) { bounds_ = bounds; }
    void point(const MouseInput& mouse);
    void set_paused(bool paused);
    void step();
    void restart();
    void reset_state(const std::string& name);
    /// Pauses, and takes the active session's simulation back to one of its copies.
    void go_back(std::int64_t steps);

    /// Calls Session::update on every session, and returns whether there is anything new to show. If the
    /// active session's device is lost, or its sharing fails, a new session replaces it.
    bool update();
    bool is_idle() const;

    /// Cancels the frames in flight, and returns whether any of them fails to stop within a second.
    bool cancel_and_check_stuck() const;

private:
    std::unique_ptr<DeviceSession> copy_of_active(const Device& device);
    std::unique_ptr<DeviceSession> copy_of_active(GlConnection connection);
    void finish_switch();
    void recover();
    void replace_active(std::unique_ptr<DeviceSession> replacement);

    SessionOptions options_;
    const Catalogue& catalogue_;
    std::vector<Device> devices_;
    ThreadPool pool_;
    std::unique_ptr<DeviceSession> active_, second_device_, preloading_;
    bool has_next_item_ = false, is_switching_ = false, has_sent_state_ = false;
    std::optional<std::uint64_t> serial_in_race_;  // of the request last copied to the second device
    std::optional<Size> bounds_;
    std::optional<Error> handled_error_;
    std::map<std::size_t, std::string> sharing_errors_;  // by device index
    std::vector<Stopwatch> since_losses_;
};

}  // namespace cleave
