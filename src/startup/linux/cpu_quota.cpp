#include <algorithm>
#include <cstdint>
#include <fstream>
#include <limits>
#include <string>

#include "core/strings.hpp"
#include "startup/cpu_workers.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

bool lists_cpu_controller(std::string_view controllers) {
    return std::ranges::count(split(controllers, ","), "cpu") > 0;
}

/// Returns this process's control group. Each line is "id:controllers:path", and version 2 lists no
/// controllers.
std::optional<fs::path> own_control_group(const fs::path& root, bool is_version_2) {
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                            std::getline(groups, controllers, ':') &&
                                            std::getline(groups, path);)
        if (is_version_2 ? controllers.empty() : lists_cpu_controller(controllers)) return path;
    return std::nullopt;
}

/// Returns one group's quota in cores. A group with no limit says "max" in version 2, and -1 in version 1.
std::optional<int> quota_of_group(const fs::path& folder, bool is_version_2) {
    std::int64_t quota = 0, period = 0;
    if (is_version_2) {
        std::ifstream(folder / "cpu.max") >> quota >> period;
    } else {
        std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
        std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    if (quota <= 0 || period <= 0) return std::nullopt;
    return static_cast<int>(
        std::min<std::int64_t>((quota - 1) / period + 1, std::numeric_limits<int>::max()));
}

}  // namespace

std::optional<int> cpu_quota(const fs::path& root) {
    std::optional<int> least;
    std::ifstream mounts(root / "proc/self/mountinfo");
    for (std::string line; std::getline(mounts, line);) {
        // The fourth field is the mounted group, and the fifth is the mount point. The last three are the
        // type of file system, its source and its options.
        const auto fields = split(line, " ");
        if (fields.size() < 10) continue;
        const std::string_view kind = fields[fields.size() - 3];
        const bool is_version_2 = kind == "cgroup2";
        if (!is_version_2 && !(kind == "cgroup" && lists_cpu_controller(fields.back()))) continue;
        const auto group = own_control_group(root, is_version_2);
        if (!group) continue;
        const fs::path below_mount = group->lexically_relative(fields[3]);
        if (below_mount.empty() || *below_mount.begin() == "..") continue;

        // The limit of every group above this one applies too.
        fs::path folder = root / fs::path(fields[4]).relative_path();
        for (const fs::path& component : "." / below_mount) {
            folder /= component;
            if (const auto quota = quota_of_group(folder, is_version_2))
                least = std::min(*quota, least.value_or(*quota));
        }
    }
    return least;
}

}  // namespace cleave
