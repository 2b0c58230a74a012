#pragma once

#include "compiler/graph/graph.hpp"

namespace cleave {

/// One use of a stage that is not a chain, with all that the rest of the graph decides about it.
struct PlacedStage {
    const StageUse& use;
    std::string name;  ///< its name in the graph
    std::string outer_stage;
    Size output;                      ///< what `width` and `height` mean in its sizes
    std::vector<std::size_t> inputs;  ///< a node for each connected input
    Strings size_parameters;          ///< those that affect the size of any stage
    std::shared_ptr<const PlotData> plot_data;
};

/// Appends a node for each of a stage's passes at each level of its pyramids. The stage's result comes last.
void add_passes(Graph& graph, const PlacedStage& placed, const Catalogue& catalogue);

/// Returns the names that an expression may use: the stage's numbers, `width`, `height`, and the first
/// input's size.
Variables stage_variables(const StageUse& use, Size size, const Node* first);

/// Returns the size that a stage's use states, or else that of its first input, or else the output's.
Size declared_size(const StageUse& use, Size output, const Node* first);

/// Returns the format of a pass's result, before any choice of storage.
Format result_format(const Pass& pass, const Node* first);

void apply_storage(Node& node, const StorageChoice& choice);

/// Returns a node that is another as it was some frames ago. It is the same node for 0 frames.
std::size_t add_earlier_frame(Graph& graph, std::size_t node, int frames_back);

/// Returns `lower` with each setting that `upper` has put in its place.
LaunchSettings overlaid(LaunchSettings upper, LaunchSettings lower);

}  // namespace cleave
