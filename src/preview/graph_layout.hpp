#pragma once

#include <string>
#include <vector>

#include "chain/chain.hpp"

namespace cleave {

/// A GraphLayout places a chain's inputs and stages in columns, so that every wire runs from left to right
/// and none passes behind a box. Lengths are in any unit that the caller likes.
struct GraphLayout {
    /// A Box is one of the chain's inputs or stages.
    struct Box {
        std::string name;
        std::size_t column = 0;
        float top = 0;
        /// The box's result passes through each of the next columns at this height, on its way to a reader.
        std::vector<float> lanes;
    };

    std::vector<Box> boxes;  ///< the inputs, and then the stages in the chain's order
    std::size_t input_count = 0, columns = 0;
    float height = 0;

    /// Returns the index of the box with that name, or the number of boxes if there is none.
    std::size_t index_of(const std::string& name) const;
};

/// Lays out the chain with that many inputs, or as many as it reads. `gap` lies between boxes and lanes.
GraphLayout lay_out_graph(const Chain& chain, std::size_t input_count, float box_height, float gap);

}  // namespace cleave
