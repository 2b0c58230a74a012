#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

// Only on Linux: how many workers PoCL starts, and where they run. Left alone, it starts one for each core of
// the machine, and Linux often wakes two on one core while another is idle.
namespace cleave {

/// The cores' worth of time that this process's control groups allow, rounded up; nothing if they set no
/// limit. `root` is the folder that holds proc and sys.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

/// Asks PoCL for no more workers than this process has cores and quota, unless the user has named a number.
/// Call it before the driver starts.
void limit_cpu_workers();

/// Calls `start`, and returns the ids of the threads that it started. They are named "cpu-driver", and have
/// large stacks.
std::vector<int> threads_started_by(const std::function<void()>& start);

/// Deals all the cores out to the workers in turn, beginning with the core at index `first`. It is empty if
/// there are not enough for one each.
std::vector<std::vector<int>> deal_cores(std::span<const int> cores, std::size_t workers, std::size_t first);

/// Keeps each thread to its own share of the cores that the caller may use, unless the user has set
/// POCL_AFFINITY. Within its share a thread moves freely, so a few workers on a large machine find idle
/// cores.
void spread_cpu_workers(std::span<const int> threads);

}  // namespace cleave
