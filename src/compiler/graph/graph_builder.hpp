#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "compiler/graph/graph.hpp"

namespace cleave {

/// Describes one of a chain's inputs, without its pixels.
struct InputShape {
    Size size;
    Format format = Format::Float;
    Units units;
    std::shared_ptr<const Series> series;  ///< set if the input is an ordered series from a table
    std::optional<Format> integers;  ///< set if the input has exact integers, which floats could not hold
    PixelSize pixel_size;
    bool rounds_integers = false;  ///< it has such integers, but its frames arrive as floats
};

/// Says how large a chain's result should be.
struct OutputSizing {
    std::optional<Size> exact;
    Size bounds{1920, 1080};  ///< without an exact size, a chain that is not a filter fits within this
};

/// Builds the graph of a chain. `result` names the stage to compute, or is empty for the last stage. Throws
/// if there are too few or too many inputs, or if a size exceeds the limits.
Graph make_graph(const Chain& chain, std::span<const InputShape> inputs, const OutputSizing& sizing,
                 const Catalogue& catalogue, const std::string& result = {});

}  // namespace cleave
