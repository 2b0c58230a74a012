#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "compiler/analysis/channels_read.hpp"
#include "compiler/analysis/footprint.hpp"
#include "compiler/graph/graph.hpp"
#include "compiler/lanes/several_rows.hpp"

namespace cleave {

/// The typed form of a pixel function, for the type that `Pixel` has in one place of a chain.
struct TypedPass {
    std::shared_ptr<const typed::Module> module;
    std::optional<std::size_t> function;  ///< empty if an error kept it from being found

    Diagnostics diagnostics() const {
        return function ? module->diagnostics_for(*function) : module->diagnostics;
    }
    bool is_valid() const { return function && !typed::has_errors(diagnostics()); }
};

TypedPass typed_pass(const Pass& pass, Format pixel, const Catalogue& catalogue);
TypedPass typed_pass(const Graph& graph, const Node& node, const Catalogue& catalogue);

/// Answers questions about a graph's pixel functions, and remembers the answers. Use it from one thread at a
/// time.
class StageAnalyses {
public:
    /// The values of the parameters that an answer holds for.
    enum class Values {
        Any,      ///< all that their ranges allow, at any size of picture
        Default,  ///< their defaults, at a usual size
        Current,  ///< those of the node; a value that moves stands for all that it can reach
    };

    explicit StageAnalyses(const Catalogue& catalogue) : catalogue_(catalogue) {}

    /// Returns a footprint for each of the node's inputs.
    std::vector<InputFootprint> footprints(const Graph& graph, const Node& node, Values values);

    /// Returns whether the node is a pixel function that reads its inputs only at its own pixel.
    bool is_pointwise(const Graph& graph, const Node& node);

    /// What is known of a pixel function whatever its values are.
    struct CodeFacts {
        /// Roughly how many vector operations it has. It is empty if the function cannot run in lanes.
        std::optional<std::size_t> weight_in_lanes;
        /// Set if the function gains from computing several rows in one call.
        std::optional<lanes::RowSharing> row_sharing;
        std::vector<Channels> channels_read;  ///< of each input
        std::optional<Range> whole_results;   ///< set if every result is a whole number in this range
    };
    CodeFacts facts_of(const Graph& graph, const Node& node);

    /// Returns the channels of a node that anything may use.
    Channels channels_used(const Graph& graph, std::size_t node);

private:
    using Key = HashKey<StageAnalyses>;

    const Catalogue& catalogue_;
    std::map<Key, std::vector<InputFootprint>> footprints_;
    std::map<Key, CodeFacts> facts_;
};

}  // namespace cleave
