#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/analysis/stage_analyses.hpp"
#include "compiler/codegen/kernel_writer.hpp"
#include "compiler/graph/graph.hpp"
#include "plan/launch.hpp"

namespace cleave {

/// Caches the kernel sources that the compiler has generated, and its analyses of stages. Neither depends on
/// a parameter's value or a picture's size, so planning again after a slider has moved only binds new
/// arguments. Use the cache from one thread at a time.
class CodeCache {
public:
    /// Returns how the driver defines those macros and `cl_khr_fp64`.
    using QueryMacros = std::function<DriverMacros(const std::set<std::string>& names)>;

    /// Without `query_macros`, stages are taken as they were loaded.
    explicit CodeCache(const Catalogue& catalogue, QueryMacros query_macros = {})
        : catalogue_(catalogue), query_macros_(std::move(query_macros)), analyses_(catalogue) {}

    const Catalogue& catalogue() const { return catalogue_; }

    /// Returns the source that is cached under `key`, and calls `write` to generate it if there is none. The
    /// key must cover everything that the text depends on.
    KernelSource source(CodeKey key, const std::function<std::string()>& write);
    /// Returns the text of a file in kernels/engine, with `defines` in front of it.
    KernelSource engine_kernel(const std::string& defines, std::string_view file);

    const GeneratedKernel& generated_kernel(const KernelDescription& description);
    const TunedSignature& signature_of(const TunedKernel& tuned);

    /// Returns the graph with each stage as the driver's own macros make it.
    Graph for_driver(Graph graph);

    StageAnalyses& analyses() { return analyses_; }

    /// Returns the number of sources that have been written.
    std::size_t sources_written() const { return sources_written_; }

private:
    std::shared_ptr<const Stage> stage_for_driver(const Stage& stage);

    const Catalogue& catalogue_;
    QueryMacros query_macros_;
    StageAnalyses analyses_;
    std::map<CodeKey, KernelSource> sources_;
    std::map<CodeKey, GeneratedKernel> generated_;
    std::map<CodeKey, std::shared_ptr<const Stage>> stages_;
    std::map<std::string, TunedSignature> signatures_;  // by path
    std::size_t sources_written_ = 0;
};

}  // namespace cleave
