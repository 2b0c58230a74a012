#pragma once

#include "core/rounding.hpp"
#include "language/pass.hpp"

namespace cleave::model {

/// The work-items of a launch. The groups at its far edges may be incomplete.
struct LaunchShape {
    Extent items{1, 1}, group_size{1, 1}, first_item{0, 0};
    Extent picture{1, 1};  ///< the size of its result

    Extent groups() const { return {ceil_div(items[0], group_size[0]), ceil_div(items[1], group_size[1])}; }
    std::size_t group_items() const { return group_size[0] * group_size[1]; }
    Extent local_id(std::size_t lane) const { return {lane % group_size[0], lane / group_size[0]}; }
    Extent global_id(Extent group, std::size_t lane) const {
        const Extent local = local_id(lane);
        return {first_item[0] + group[0] * group_size[0] + local[0],
                first_item[1] + group[1] * group_size[1] + local[1]};
    }
    bool has_item(Extent group, std::size_t lane) const {
        const Extent id = global_id(group, lane);
        return id[0] < first_item[0] + items[0] && id[1] < first_item[1] + items[1];
    }
};

}  // namespace cleave::model
