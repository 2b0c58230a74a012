#include "model/frame/group_order.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace cleave::model {

// Steps of the golden ratio spread most evenly, and a step with no factor of the total comes to every group.
GroupOrder::GroupOrder(Extent groups, bool edges_first)
    : groups_(groups),
      total_(groups[0] * groups[1]),
      step_(static_cast<std::uint64_t>(static_cast<double>(total_) / std::numbers::phi)),
      position_(groups[1] / 2 * groups[0] + groups[0] / 2) {
    while (std::gcd(step_, total_) != 1) ++step_;
    if (!edges_first) return;
    const auto [right, bottom] = Extent{groups[0] - 1, groups[1] - 1};
    const auto add = [&](Extent group) {
        if (group[0] <= right && group[1] <= bottom && std::ranges::count(edges_, group) == 0)
            edges_.push_back(group);
    };
    for (const auto [x, y] :
         {Extent{0, 0}, {right, bottom}, {right / 2, bottom / 2}, {right, 0}, {0, bottom}})
        for (const Extent group : {Extent{x, y}, {x + 1, y}, {x, y + 1}, {x - 1, y}, {x, y - 1}}) add(group);
}

std::optional<Extent> GroupOrder::next() {
    if (edges_given_ < edges_.size()) return edges_[edges_given_++];
    while (steps_taken_++ < total_) {
        const Extent group{position_ % groups_[0], position_ / groups_[0]};
        position_ = (position_ + step_) % total_;
        if (std::ranges::count(edges_, group) == 0) return group;
    }
    return std::nullopt;
}

}  // namespace cleave::model
