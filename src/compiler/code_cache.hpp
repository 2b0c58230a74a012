#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "chain/shape.hpp"
#include "compiler/graph/graph.hpp"
#include "plan/launch.hpp"

namespace cleave {

/// Caches the kernel sources that the compiler has generated, and its analyses of stages. Neither depends on
/// a parameter's value or a picture's size, so planning again after a slider has moved only binds new
/// arguments. Use the cache from one thread at a time.
class CodeCache {
public:
    explicit CodeCache(const Catalogue& catalogue) : catalogue_(catalogue) {}

    const Catalogue& catalogue() const { return catalogue_; }

    /// Returns the source that is cached under `key`, and calls `write` to generate it if there is none. The
    /// key must cover everything that the text depends on.
    KernelSource source(CodeKey key, const std::function<std::string()>& write);
    /// Returns the text of a file in kernels/engine, with `defines` in front of it.
    KernelSource engine_kernel(const std::string& defines, std::string_view file);

    /// Returns whether the launch that computes `nodes` runs in lanes, that is, on vectors of sixteen floats.
    /// CPU drivers cannot vectorise a stage themselves if it has loops or works on colour. An empty `nodes`
    /// means a launch that only converts the graph's result for display.
    bool runs_in_lanes(const Graph& graph, const std::vector<std::size_t>& nodes, Shape shape);

    /// Returns the number of cache misses in `source`.
    std::size_t sources_written() const { return sources_written_; }

private:
    bool can_run_in_lanes(const Pass& pass, Format pixel);

    const Catalogue& catalogue_;
    std::map<CodeKey, KernelSource> sources_;
    std::map<std::pair<CodeKey, Format>, bool> lanes_;
    std::size_t sources_written_ = 0;
};

}  // namespace cleave
