#pragma once

#include <string_view>

#include "core/timing/stopwatch.hpp"

namespace cleave {

/// A ProgressLine shows the progress of long work on one line of standard error. It prints nothing unless
/// that is a terminal.
class ProgressLine {
public:
    ProgressLine();
    ~ProgressLine() { clear(); }
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    /// Updates the line. `share` is the part of the work that is done, from 0 to 1, and `what` describes it.
    void show(double share, std::string_view what);

    /// Restarts the estimate of the time left, for a new part of the work whose share begins at 0.
    void restart_estimate() { since_start_ = {}; }

    /// Erases the line. Call this before printing anything else.
    void clear();

private:
    bool is_terminal_, is_shown_ = false;
    Stopwatch since_start_, since_shown_;
};

}  // namespace cleave
