#pragma once

#include <functional>
#include <map>

#include "chain/shape.hpp"
#include "compiler/graph/graph.hpp"
#include "plan/launch.hpp"

namespace cleave {

/// Remembers what the compiler has made of code: the kernels that it has written, and its analyses of stages.
/// None of that depends on a value or a size, so planning again after a slider has moved only binds new
/// arguments. Use it from one thread at a time.
class CodeCache {
public:
    explicit CodeCache(const Catalogue& catalogue) : catalogue_(catalogue) {}

    const Catalogue& catalogue() const { return catalogue_; }

    /// Returns the text that `write` makes, and calls it only for a new `recipe`. That key must cover
    /// everything that the text depends on.
    KernelSource source(CodeKey recipe, const std::function<std::string()>& write);
    /// Returns one of the files in kernels/engine, after some lines of #define.
    KernelSource engine_kernel(const std::string& defines, std::string_view file);

    /// Returns whether the launch that computes `nodes` works on sixteen floats at a time. CPU drivers cannot
    /// arrange that for themselves where a stage has loops or colour. With no nodes, the launch only presents
    /// the result.
    bool runs_in_lanes(const Graph& graph, const std::vector<std::size_t>& nodes, Shape shape);

    /// Returns how many texts it has had to write.
    std::size_t sources_written() const { return sources_written_; }

private:
    bool can_run_in_lanes(const Pass& pass, Format pixel);

    const Catalogue& catalogue_;
    std::map<CodeKey, KernelSource> sources_;
    std::map<std::pair<CodeKey, Format>, bool> lanes_;
    std::size_t sources_written_ = 0;
};

}  // namespace cleave
