#pragma once

#include <deque>
#include <stop_token>

#include "compute/executor.hpp"

namespace cleave {

/// A frame was given up.
struct Cancelled {};

/// Times a plan's launches, and by those times cuts long ones into slices and keeps the queue short. So no
/// watchdog fires, the desktop gets its turn, and a frame can be given up at any slice.
class Pacer {
public:
    static constexpr double slice_ms = 10;

    /// Some of a launch's work-items.
    struct Piece {
        Extent offset, items;
    };
    using Enqueue = std::function<cl::Event(const Piece&)>;

    struct Cost {
        double frame_ms = 0;              ///< in this frame so far
        int launches = 0;                 ///< likewise
        int slices = 1;                   ///< of the latest launch
        std::optional<double> launch_ms;  ///< of the latest that has finished
    };

    Pacer(const Executor& executor, std::size_t launches) : executor_(executor), records_(launches) {}

    /// From now on, `stop` makes `launch` throw Cancelled.
    void begin_frame(std::stop_token stop);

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
        double share_ms = 0;    ///< what a whole launch would take at the pace of the latest piece
        double partial_ms = 0;  ///< of the launch whose pieces are finishing
    };
    struct Pending {
        std::size_t index;
        cl::Event event;
        double share, expected_ms;
        bool is_first, is_last, is_in_frame = true;
    };

    void slice(std::size_t index, const Launch& launch, const Enqueue& enqueue);
    void make_room();
    void await_oldest();

    const Executor& executor_;
    std::vector<Record> records_;
    std::deque<Pending> pending_;
    double pending_ms_ = 0;
    std::stop_token stop_;
};

}  // namespace cleave
