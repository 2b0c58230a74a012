#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "runtime/device/executor.hpp"

namespace cleave {

/// This exception is thrown when a frame or a preflight is cancelled.
struct Cancelled {};

/// Returns how many work-groups it takes to keep the whole device busy.
std::size_t groups_to_fill(const Device& device);

/// Times a plan's launches, and uses the times to cut long launches into slices and to keep the queue short.
/// As a result no watchdog fires, the desktop stays responsive, and a frame can be cancelled between any two
/// slices.
class LaunchPacer {
public:
    static constexpr double slice_ms = 10;

    /// A rectangle of a launch's work-items.
    struct Piece {
        Extent offset, items;
    };
    static Piece whole_of(const Launch& launch) {
        return {{0, 0}, launch.is_kernel() ? launch.kernel().items : Extent{1, 1}};
    }
    using Enqueue = std::function<cl::Event(const Piece&, const cl::CommandQueue&)>;

    /// The measured cost of one of the plan's launches.
    struct Cost {
        double frame_ms = 0;              ///< its total time in this frame so far
        int launches = 0;                 ///< how many times it has run in this frame
        int slices = 1;                   ///< the number of slices in its latest run
        std::optional<double> launch_ms;  ///< the time of its latest finished run
    };

    LaunchPacer(const Executor& executor, std::size_t launches) : executor_(executor), records_(launches) {}

    /// Sets the longest time that a whole launch is expected to take. Call this before the first frame. A
    /// launch without an estimate starts with small slices.
    void expect(std::size_t index, double ms) { records_[index].whole_ms = ms; }

    /// Returns the current estimate of a whole launch's time, or 0 if there is none. This is thread-safe.
    double expected_ms(std::size_t index) const { return records_[index].whole_ms; }

    /// Starts a frame, in which `launch` throws Cancelled once `stop` is requested. On drivers where timing
    /// is costly, short launches are timed only in some frames. `times_all` forces them to be timed in this
    /// frame.
    void begin_frame(std::stop_token stop, bool times_all);

    /// Ends a frame. Any command that is put in the executor's queue afterwards runs after all of the frame's
    /// launches.
    void end_frame();

    /// Enqueues a whole launch, in slices if it is long. This sleeps whenever the device has enough work
    /// queued.
    void launch(std::size_t index, const Launch& launch, const Enqueue& enqueue);

    /// Records the time of a launch that ran on the host.
    void add_host_time(std::size_t index, double ms);

    /// Sleeps until every launch that has been enqueued is done.
    void finish();

    const Cost& cost(std::size_t index) const { return records_[index].cost; }

private:
    /// What is known about the time of one of the plan's launches.
    struct Record {
        Cost cost;
        std::atomic<double> whole_ms = 0;  ///< the time of the latest whole launch, or the initial estimate
        double extrapolated_ms = 0;        ///< a whole launch's time, extrapolated from the latest piece
        double partial_ms = 0;             ///< the total time of the current launch's finished pieces
    };
    /// A piece that has been enqueued, and whose time has not been read yet.
    struct Pending {
        std::size_t index;
        double share, expected_ms;
        bool is_first, is_last, is_in_frame = true;
        cl::Event event;
        std::optional<double> host_ms;  ///< the time measured on the host, if the device has no clock
    };

    bool may_go_untimed(std::size_t index, const Launch& launch) const;
    void launch_untimed(std::size_t index, const Launch& launch, const Enqueue& enqueue);
    void finish_untimed();
    void launch_timed(Pending pending, const Piece& piece, const Enqueue& enqueue);
    void slice(std::size_t index, const KernelCall& call, const Enqueue& enqueue);
    void wait_for_queue_space();
    void await_oldest();

    const Executor& executor_;
    std::vector<Record> records_;
    std::deque<Pending> pending_;
    double pending_ms_ = 0;
    std::optional<double> untimed_ms_;  // the work in the untimed queue; empty while that queue is not in use
    int frames_ = 0;
    bool times_all_ = true;
    std::stop_token stop_;
};

}  // namespace cleave
