#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "engine/engine.hpp"

namespace cleave {

/// A function that does some work once, and returns how many milliseconds that took.
using Timer = std::function<double()>;

/// Returns each timer's time in each round. The timers take turns, so that noise on the machine affects them
/// equally. There are always enough rounds to detect a tie, and more while `budget_ms` lasts. Throws
/// Cancelled if `stop` is requested.
std::vector<std::vector<double>> time_interleaved(std::span<const Timer> timers, double budget_ms,
                                                  const std::stop_token& stop = {});

/// Returns a timer for one frame, from its first enqueue to its completion. If `timings` is not null, the
/// timer also adds the kernels' times to it.
Timer frame_timer(std::shared_ptr<PreparedRun> prepared, const Executor& executor, std::stop_token stop = {},
                  Timings* timings = nullptr);

}  // namespace cleave
