#pragma once

#include "chain/chain.hpp"
#include "plan/plan.hpp"

// Other sizes of work-group than a launch was written with.
namespace cleave {

/// Why the launch cannot take that size; empty if it can.
std::string obstacle_to(const Launch& launch, Extent group, std::size_t max_group_size);

/// The usual sizes that it can take, from wide to tall.
std::vector<Extent> group_sizes_for(const Launch& launch, std::size_t max_group_size);

/// Gives launches the variant's sizes. One that cannot be had becomes a warning.
void regroup(Plan& plan, const Variant& variant, std::size_t max_group_size);

/// The variant with that size for the launch, or else with the launch's own.
Variant with_group_size(Variant variant, const Launch& launch, std::optional<Extent> group);

}  // namespace cleave
