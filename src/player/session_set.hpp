#pragma once

#include <map>
#include "player/device_session.hpp"

namespace cleave {

/// All that the window has running: the act in front, perhaps a rival that races it, and perhaps one
/// backstage, which is being made ready to take its place. Use it where the window's GL context is current.
class SessionSet {
public:
    SessionSet(SessionOptions options, const Catalogue& catalogue, std::vector<Device> devices,
               Document document, Request request);

    DeviceSession& active() { return *active_; }
    const DeviceSession& active() const { return *active_; }
    const DeviceSession* second_device() const { return second_device_.get(); }
    std::vector<DeviceSession*> all() const;
    const SessionOptions& options() const { return options_; }
    /// Runs all the window's background jobs.
    ThreadPool& pool() { return pool_; }
    const std::vector<Device>& devices() const { return devices_; }

    /// The picture goes on meanwhile, and a simulation moves over with its state.
    void switch_to(std::size_t device);
    bool is_switching() const { return is_switching_; }

    /// Nothing ends the race.
    void race(std::optional<std::size_t> device);

    /// Builds the item backstage, and draws its first frame there. A switch of device drops it.
    void preload(const PlaylistItem& item);
    void drop_next_item() { has_next_item_ = false; }
    bool has_next_item() const { return has_next_item_; }
    bool is_next_item_ready() const;

    /// Returns why it will never be ready, if that is so.
    std::optional<Error> next_item_error() const;

    /// `item` is the item that is ready, as it stands now. The act that it replaces goes backstage, and plays
    /// on until the next `item`, unless the two would only slow each other.
    void switch_to_next_item(const PlaylistItem& item);
    const DeviceSession* preloading() const { return preloading_.get(); }
    void stop_preloading();

    /// The room for one picture.
    void set_bounds(Size bounds) { bounds_ = bounds; }
    void point(const MouseInput& mouse);
    void set_paused(bool paused);
    void step();
    void restart();

    /// As the session's, for all the acts. If the device of the one in front is lost, or its sharing fails, a
    /// new act takes its place.
    bool update();
    bool is_idle() const;

    /// Whether a frame in flight, once cancelled, fails to end within a second.
    bool is_stuck() const;

private:
    std::unique_ptr<DeviceSession> copy_of_active(const Device& device);
    std::unique_ptr<DeviceSession> copy_of_active(GlConnection connection);
    void finish_switch();
    void recover();
    void replace_active(std::unique_ptr<DeviceSession> device_session);

    SessionOptions options_;
    const Catalogue& catalogue_;
    std::vector<Device> devices_;
    ThreadPool pool_;
    std::unique_ptr<DeviceSession> active_, second_device_, preloading_;
    bool has_next_item_ = false, is_switching_ = false, has_sent_state_ = false;
    std::optional<std::uint64_t> serial_in_race_;  // of the request that the rival has
    std::optional<Size> bounds_;
    std::string examined_error_;
    std::map<std::size_t, std::string> sharing_faults_;  // by device
    std::vector<Stopwatch> since_losses_;
};

}  // namespace cleave
