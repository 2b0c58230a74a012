#pragma once

#include "compiler/graph/graph.hpp"

namespace cleave {

struct InputShape {
    Size size;
    Format format = Format::Float;
    Units units;
    std::shared_ptr<const Series> series;  ///< if it is a table's, in order
};

struct OutputSizing {
    std::optional<Size> exact;
    Size bounds{1920, 1080};  ///< to fit, for a chain that is not a filter, when there is no exact size
};

/// `result` is as a variant's. Throws if an input is missing or spare, or a size is past the limits.
Graph make_graph(const Chain& chain, std::span<const InputShape> inputs, const OutputSizing& sizing,
                 const Catalogue& catalogue, const std::string& result = {});

}  // namespace cleave
