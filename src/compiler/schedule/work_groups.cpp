#include "compiler/schedule/work_groups.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleave {

std::string group_size_obstacle(const Launch& launch, Extent group, std::size_t max_group_size) {
    if (!launch.is_kernel()) return "it runs on the host";
    const WorkGroupLayout& grouping = launch.kernel().grouping;
    if (grouping.fixed_because) return *grouping.fixed_because;
    if (group[0] * group[1] > max_group_size)
        return fmt::format("a work-group on this device may have {} work-items at most", max_group_size);
    if (!grouping.tests_bounds && (grouping.wanted[0] % group[0] != 0 || grouping.wanted[1] % group[1] != 0))
        return fmt::format("that does not divide its {}x{} work-items, and it may not test their bounds",
                           grouping.wanted[0], grouping.wanted[1]);
    return {};
}

// No size has more than 256 work-items, because some drivers allow no more than that.
std::vector<Extent> group_sizes_for(const Launch& launch, std::size_t max_group_size) {
    std::vector<Extent> sizes{{256, 1}, {128, 1}, {64, 1}, {32, 1}, {128, 2}, {64, 4}, {32, 4}, {32, 8},
                              {16, 8},  {16, 16}, {8, 8},  {4, 4},  {1, 8},   {1, 64}, {1, 1}};
    if (!launch.is_kernel()) return {};
    const Extent wanted = launch.kernel().grouping.wanted;
    std::erase_if(sizes, [&](Extent size) {
        return !group_size_obstacle(launch, size, max_group_size).empty() || size[0] > wanted[0] ||
               size[1] > wanted[1];
    });
    return sizes;
}

void apply_group_sizes(Plan& plan, const Variant& variant, std::size_t max_group_size) {
    for (Launch& launch : plan.launches) {
        for (const auto& [stage, size] : variant.group_sizes) {
            if (std::ranges::count(launch.stages, stage) == 0) continue;
            if (const std::string obstacle = group_size_obstacle(launch, size, max_group_size);
                obstacle.empty())
                launch.kernel().cover(launch.kernel().grouping.wanted, size);
            else
                plan.warnings.push_back(warning_at({}, fmt::format("'{}' is not run in groups of {}x{}: {}",
                                                                   stage, size[0], size[1], obstacle)));
        }
    }
}

Variant with_group_size(Variant variant, const Launch& launch, std::optional<Extent> group) {
    for (const std::string& stage : launch.stages) variant.group_sizes.erase(stage);
    if (group) variant.group_sizes[launch.stages.back()] = *group;
    return variant;
}

}  // namespace cleave
