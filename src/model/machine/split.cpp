#include "model/machine/split.hpp"

#include <algorithm>

namespace cleave::model {

Split split_of(const Mask& active, const Mask& taken, const LaunchShape& shape, Extent group) {
    const auto parts_as = [&](const auto& test) {
        const Mask agreeing =
            active.where([&](std::size_t lane) { return test(lane) == taken.contains(lane); });
        return agreeing.empty() || agreeing.count() == active.count();
    };
    // A launch in one dimension may cover all the rows. Beside a side of one pixel, a test that picks a
    // group's first lane would look like one of the bounds.
    const Extent bounds =
        shape.items[1] == 1 ? Extent{shape.picture[0] * shape.picture[1], 1} : shape.picture;
    const auto is_beyond = [&](std::size_t lane, std::size_t axis) {
        return bounds.at(axis) > 1 && shape.global_id(group, lane).at(axis) >= bounds.at(axis);
    };
    const std::size_t last = active.group_items() - 1;
    if ((is_beyond(last, 0) || is_beyond(last, 1)) &&
        (parts_as([&](std::size_t lane) { return is_beyond(lane, 0); }) ||
         parts_as([&](std::size_t lane) { return is_beyond(lane, 1); }) ||
         parts_as([&](std::size_t lane) { return is_beyond(lane, 0) || is_beyond(lane, 1); })))
        return Split::AtEdge;
    const std::size_t second_run = std::max(taken.first(), active.without(taken).first());
    return parts_as([&](std::size_t lane) { return lane < second_run; }) ? Split::InTwoRuns : Split::Mixed;
}

}  // namespace cleave::model
