#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compiler/schedule/loops/kernel_loops.hpp"
#include "compiler/schedule/plan_options.hpp"

// On a GPU, a work-group computes one tile of the result. Each earlier loop first fills a slightly larger
// tile in local memory.
namespace cleave {

struct LocalTiles {
    /// The tile of one loop.
    struct Tile {
        Rect area;      ///< relative to the corner of the result's tile
        int array = 0;  ///< the index of the local array that holds it
    };

    Size size;                ///< of the result's tile
    std::vector<Tile> tiles;  ///< one for each loop
    /// The size of each local array. With one array for all, a driver could not tell that a loop's stores
    /// leave what it has read unchanged, and would read that again for each row.
    std::vector<int> array_words;
};

/// Returns the tiles of the loops, or nothing if they have other sizes than the result, or are too large.
std::optional<LocalTiles> lay_out_tiles(std::span<const KernelLoop> loops, const PlanOptions& options);

}  // namespace cleave
