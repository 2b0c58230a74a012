#pragma once

#include <atomic>
#include <deque>
#include <stop_token>

#include "runtime/device/executor.hpp"

namespace cleave {

/// A frame was given up.
struct Cancelled {};

/// How many work-groups keep the whole device busy.
std::size_t groups_to_fill(const Device& device);

/// Times a plan's launches, and by those times cuts long ones into slices and keeps the queue short. So no
/// watchdog fires, the desktop gets its turn, and a frame can be given up at any slice.
class LaunchPacer {
public:
    static constexpr double slice_ms = 10;

    /// Some of a launch's work-items.
    struct Piece {
        Extent offset, items;
    };
    static Piece whole_of(const Launch& launch) {
        return {{0, 0}, launch.is_kernel() ? launch.kernel().items : Extent{1, 1}};
    }
    using Enqueue = std::function<cl::Event(const Piece&, const cl::CommandQueue&)>;

    struct Cost {
        double frame_ms = 0;              ///< in this frame so far
        int launches = 0;                 ///< likewise
        int slices = 1;                   ///< of the latest launch
        std::optional<double> launch_ms;  ///< of the latest that has finished
    };

    LaunchPacer(const Executor& executor, std::size_t launches) : executor_(executor), records_(launches) {}

    /// Before the first frame: what a whole launch may take at worst. Otherwise it begins in small slices.
    void expect(std::size_t index, double ms) { records_[index].whole_ms = ms; }

    /// The same as it stands now, or 0 if that is not known. Any thread may ask.
    double expected_ms(std::size_t index) const { return records_[index].whole_ms; }

    /// From now on, `stop` makes `launch` throw Cancelled. Where timing is costly, short launches are timed
    /// only in some frames, unless this one `times_all`.
    void begin_frame(std::stop_token stop, bool times_all);

    /// After this, whatever is put in the executor's queue follows all of the frame's launches.
    void end_frame();

    /// Enqueues all of one launch, sleeping whenever the device has enough to do.
    void launch(std::size_t index, const Launch& launch, const Enqueue& enqueue);

    /// Counts a launch that ran on the host.
    void add_host_time(std::size_t index, double ms);

    /// Sleeps until all that it has enqueued is done.
    void finish();

    const Cost& cost(std::size_t index) const { return records_[index].cost; }

private:
    struct Record {
        Cost cost;
        std::atomic<double> whole_ms = 0;  ///< the latest whole launch's time, or what was expected
        double share_ms = 0;               ///< what a whole launch would take at the pace of the latest piece
        double partial_ms = 0;             ///< of the launch whose pieces are finishing
    };
    struct Pending {
        std::size_t index;
        double share, expected_ms;
        bool is_first, is_last, is_in_frame = true;
        cl::Event event;
        std::optional<double> host_ms;  ///< where the device has no clock
    };

    bool may_go_untimed(std::size_t index, const Launch& launch) const;
    void launch_untimed(std::size_t index, const Launch& launch, const Enqueue& enqueue);
    void finish_untimed();
    void launch_timed(Pending pending, const Piece& piece, const Enqueue& enqueue);
    void slice(std::size_t index, const KernelCall& launch, const Enqueue& enqueue);
    void make_room();
    void await_oldest();

    const Executor& executor_;
    std::vector<Record> records_;
    std::deque<Pending> pending_;
    double pending_ms_ = 0;
    std::optional<double> untimed_ms_;  // the work in the untimed queue, while that one is in use
    int frames_ = 0;
    bool times_all_ = true;
    std::stop_token stop_;
};

}  // namespace cleave
