#pragma once

#include <map>
#include <memory>

#include "compiler/code_cache.hpp"
#include "debugger/source/traced_source.hpp"
#include "debugger/traced_node.hpp"

namespace cleave {

/// Makes nodes run rewritten code, and remembers that code. Use it from one thread at a time.
class RewrittenPasses {
public:
    /// The cache must outlive this object. The log ends after `most_counts` statements.
    RewrittenPasses(CodeCache& code, int most_counts) : code_(code), most_counts_(most_counts) {}

    /// Makes `printf` print nothing in the users' stages of a graph.
    void silence(Graph& graph);

    /// Returns whether `append_traced` would return at once.
    bool knows(const Graph& graph, TracedNode node, const std::string& file);

    /// Appends a copy of a node that logs the lines of `file`. A plain kernel's log is the third argument
    /// from its last. A pixel stage's is its last parameter, which is a Text until the plan is changed.
    std::shared_ptr<const TracedSource> append_traced(Graph& graph, TracedNode node, const std::string& file);

    /// Appends nodes that end with a picture of the variable, which is called `name`.
    void append_variable(Graph& graph, TracedNode node, const ShownVariable& variable,
                         const std::string& name);

private:
    using Key = HashKey<RewrittenPasses>;

    /// Returns the node's call as this driver runs it.
    PassCall call_of(const Graph& graph, TracedNode node);
    Rewriting rewriting_for(const Graph& graph, const Node& node, const std::string& file) const;
    std::shared_ptr<const TracedSource> source_for(const Pass& pass, const Rewriting& rewriting);
    Pass silenced(Pass pass);

    CodeCache& code_;
    int most_counts_;
    std::map<Key, std::shared_ptr<const TracedSource>> sources_;
};

}  // namespace cleave
