#pragma once

#include <optional>
#include <string>
#include <vector>

#include "chain/chain.hpp"
#include "plan/plan.hpp"

// These functions give a launch another work-group size than its default.
namespace cleave {

/// Returns why the launch cannot use that work-group size, or an empty string if it can.
std::string group_size_obstacle(const Launch& launch, Extent group, std::size_t max_group_size);

/// Returns the common work-group sizes that the launch can use, from wide to tall.
std::vector<Extent> group_sizes_for(const Launch& launch, std::size_t max_group_size);

/// Applies the variant's work-group sizes to the plan's launches. A size that cannot be used adds a warning.
void apply_group_sizes(Plan& plan, const Variant& variant, std::size_t max_group_size);

/// Returns the variant with that work-group size for the launch. An empty `group` restores the default size.
Variant with_group_size(Variant variant, const Launch& launch, std::optional<Extent> group);

}  // namespace cleave
