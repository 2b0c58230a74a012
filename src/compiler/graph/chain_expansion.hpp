#pragma once

#include <map>

#include "compiler/graph/graph_builder.hpp"
#include "compiler/graph/pass_expansion.hpp"

namespace cleave {

/// Returns a use of one of the passes that the engine itself adds to graphs.
StageUse engine_stage(std::string_view function, const Catalogue& catalogue);

/// Returns the chain as it runs: it ends at `result` if that is not empty, and has no links and no bypassed
/// stages.
Chain runnable(const Chain& chain, const std::string& result, const Catalogue& catalogue);

/// Returns whether the stage is a state that takes its first value from an input.
bool starts_from_input(const StageUse& use);

/// Appends the stages of one chain to a graph. A chain that is used as a stage gets an expander of its own.
class ChainExpander {
public:
    /// Where the chain stands in the graph.
    struct Place {
        std::string name;  ///< of the stage that the chain is; empty for the outermost chain
        std::string outer_stage;
        Size output;
        std::vector<ParameterAddress> size_parameters;
    };

    /// `chain` must come from `runnable`. Everything but `place` is borrowed.
    ChainExpander(Graph& graph, std::span<const InputShape> inputs, const Catalogue& catalogue, Place place,
                  const Chain& chain);

    /// Makes later stages that read `name` get that node.
    void name_picture(const std::string& name, std::size_t node) { nodes_[name] = node; }
    /// Adds a resize, so that later stages that read `name` get it at the output's size.
    void resize(const std::string& name);
    /// Adds all the chain's stages, and connects its states. Without `has_exact_size`, a lone state that
    /// starts from an input takes that input's size.
    void add_stages(bool has_exact_size);

private:
    std::string graph_name(const std::string& stage) const;
    std::size_t node_of(const PictureSource& source);
    std::size_t input_for(const StageUse& use, std::size_t slot);
    StageUse added_stage(const std::string& stage, const std::string& name);
    PlacedStage placed(const StageUse& use, std::vector<std::size_t> inputs) const;
    void add_state_from_input(const StageUse& state, bool is_alone);
    void add_stage(const StageUse& use, std::vector<std::size_t> inputs);
    void add_repeated(PlacedStage stage);
    void add_channel_by_channel(const PlacedStage& stage);
    void add_chain(const PlacedStage& stage);
    void connect_state(const StageUse& use);

    Graph& graph_;
    std::span<const InputShape> inputs_;
    const Catalogue& catalogue_;
    Place place_;
    const Chain& chain_;
    Strings used_names_;
    std::map<std::string, std::size_t> nodes_;  // by their names in the chain
};

}  // namespace cleave
