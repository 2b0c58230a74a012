#pragma once

#include <stop_token>

#include "runtime/plan_runner.hpp"

namespace cleave {

/// Runs one frame, and gives its result a band of rows at a time, so that the host never holds all of it. If
/// the result's buffer has room for only one band, each is computed when it is asked for.
class ResultBands {
public:
    ResultBands(const Executor& executor, PlanRunner& run, const FrameInputs& frame_inputs,
                std::stop_token stop);

    /// Returns the next band, from the top down.
    Image next();

private:
    const Executor& executor_;
    PlanRunner& run_;
    FrameInputs frame_inputs_;
    bool holds_one_band_;
    int top_ = 0;
};

}  // namespace cleave
