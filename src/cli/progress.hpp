#pragma once

#include <string_view>

#include "core/timing/stopwatch.hpp"

namespace cleave {

/// One line on standard error, if that is a terminal, that tells how far long work has come.
class ProgressLine {
public:
    ProgressLine();
    ~ProgressLine() { clear(); }
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    /// `share` of the work is done, from 0 to 1, and `what` says so in words.
    void show(double share, std::string_view what);

    /// For the next part of the work, whose share begins at 0.
    void begin_again() { since_start_ = {}; }

    /// Before printing anything else.
    void clear();

private:
    bool is_terminal_, is_shown_ = false;
    Stopwatch since_start_, since_shown_;
};

}  // namespace cleave
