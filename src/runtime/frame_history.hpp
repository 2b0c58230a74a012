#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/device/executor.hpp"

namespace cleave {

/// Keeps the earlier frames that a plan reads. Each picture's frames are in a ring of buffers, so only the
/// newest is ever copied. A frame that is drawn twice counts once, and a lower frame number starts afresh.
class FrameHistory {
public:
    /// The frames that are kept of one picture.
    struct Kept {
        std::string name;
        std::uint32_t frame = 0;            ///< the number of the newest
        std::vector<DeviceImage> pictures;  ///< newest first
    };

    /// `buffers` are the plan's buffers on the device.
    FrameHistory(const Executor& executor, const Plan& plan, const std::vector<DeviceImage>& buffers);

    /// Takes over the frames of each picture that `earlier` keeps under the same name. `is_exact` says that
    /// this plan would have computed the same. The two runs must never draw at the same time.
    void continue_from(const FrameHistory& earlier, bool is_exact);
    /// Reads the frames that `leader` keeps, and adds none to them.
    void follow(const FrameHistory& leader);

    /// Switches to the frames of another channel of a stack.
    void select_channel(std::size_t channel);

    void begin_frame(std::uint32_t frame);

    /// Makes room for the current frame, if that launch stores it. Returns false if the launch must be left
    /// out.
    bool begin_launch(std::size_t launch);

    /// Returns the picture that now stands for one of the plan's buffers, or null if that is no earlier
    /// frame.
    const DeviceImage* find(std::size_t buffer) const;

    /// Returns whether the latest frame had all the frames that it looks back on. This is thread-safe.
    bool is_complete() const;

    std::vector<Kept> kept() const;
    /// Makes one of the pictures that `kept` names have `count` frames, or as many as the plan keeps, of
    /// which `frame` is the newest. Returns their buffers, newest first, for the caller to fill.
    std::span<const DeviceImage> restore(const std::string& name, std::uint32_t frame, std::size_t count);

private:
    /// The buffers for one picture. Runs may share a ring, so it has a lock.
    struct Ring {
        explicit Ring(std::vector<DeviceImage> buffers) : pictures(std::move(buffers)) {}
        const DeviceImage& at(std::size_t frames_back) const;

        const std::vector<DeviceImage> pictures;
        std::size_t newest = 0, count = 0;
        std::uint32_t frame = 0;
        mutable std::mutex mutex;
    };

    /// One picture of the plan that has earlier frames.
    struct Track {
        PlannedHistory planned;
        std::vector<std::size_t> writers;                    ///< the launches that store its current frame
        std::map<std::size_t, std::shared_ptr<Ring>> rings;  ///< by channel
        bool is_followed = false;
    };

    std::shared_ptr<Ring> ring_like(const Track& track) const;

    const Executor& executor_;
    std::vector<Track> tracks_;
    std::size_t channel_ = 0;
    std::uint32_t frames_needed_;
    std::optional<std::uint32_t> frame_;
    std::uint32_t frames_in_a_row_ = 0;  // that were drawn just before `frame_`
    mutable std::mutex mutex_;           // guards the two members above
};

}  // namespace cleave
