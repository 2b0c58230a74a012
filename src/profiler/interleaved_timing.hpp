#pragma once

#include <span>

#include "engine/engine.hpp"

namespace cleave {

/// Does a thing once, and returns how many milliseconds that took.
using Timer = std::function<double()>;

/// For each timer, its time in each round. They take turns, so that a noisy machine treats them alike.
/// There are enough rounds to tell a tie, and more while `budget_ms` lasts. Throws Cancelled at `stop`.
std::vector<std::vector<double>> time_interleaved(std::span<const Timer> timers, double budget_ms,
                                                  const std::stop_token& stop = {});

/// Times a frame from its first enqueue to completion, and adds its kernels' times to any `timings`.
Timer frame_timer(std::shared_ptr<PreparedRun> prepared, const Executor& executor, std::stop_token stop = {},
                  Timings* timings = nullptr);

}  // namespace cleave
