#pragma once

#include <optional>
#include <vector>

#include "model/machine/launch_shape.hpp"

namespace cleave::model {

/// Gives each of a launch's work-groups once, in an order of which any beginning is a useful sample.
class GroupOrder {
public:
    /// With `edges_first`, it begins with the corners, the middle and their neighbours, where faults are most
    /// likely.
    GroupOrder(Extent groups, bool edges_first);

    std::optional<Extent> next();

private:
    Extent groups_;
    std::vector<Extent> edges_;
    std::size_t edges_given_ = 0;
    std::uint64_t total_, step_, position_, steps_taken_ = 0;
};

}  // namespace cleave::model
