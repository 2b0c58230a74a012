#pragma once

#include "model/machine/launch_shape.hpp"
#include "model/machine/mask.hpp"

namespace cleave::model {

/// How a branch parts a group's lanes, which decides the advice on it. A line has the greatest that it shows.
enum class Split {
    None,
    AtEdge,     ///< into those within the picture, and those beyond it
    InTwoRuns,  ///< into the group's first lanes, and the rest
    Mixed,
    Loop,  ///< some leave a loop before the others
};

/// `taken` has some of the `active` lanes of that group, and not all.
Split split_of(const Mask& active, const Mask& taken, const LaunchShape& shape, Extent group);

}  // namespace cleave::model
