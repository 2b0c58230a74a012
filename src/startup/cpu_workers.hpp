#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

// Controls how many worker threads PoCL starts, and where they run. This exists only on Linux. By default
// PoCL starts one worker for each core of the machine, and Linux often wakes two on one core while another is
// idle.
namespace cleave {

/// Returns how many cores' worth of time this process's control groups allow, rounded up, or nothing if they
/// set no limit. `root` is the folder that contains proc and sys.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

/// Limits PoCL's workers to the cores and the quota that this process has, unless the user has set a number.
/// Call it before the driver starts.
void limit_cpu_workers();

/// Calls `start`, and returns the ids of the threads that it started. Those threads are named "cpu-driver"
/// and get large stacks.
std::vector<int> threads_started_by(const std::function<void()>& start);

/// Assigns all the cores to the workers round-robin, beginning with the core at index `first`. Returns an
/// empty list if there are fewer cores than workers.
std::vector<std::vector<int>> assign_cores(std::span<const int> cores, std::size_t workers,
                                           std::size_t first);

/// Pins each thread to its own subset of the cores that the caller may use, unless the user has set
/// POCL_AFFINITY. A thread moves freely within its subset, so a few workers on a large machine can find idle
/// cores.
void pin_cpu_workers(std::span<const int> threads);

}  // namespace cleave
