#pragma once

#include "compiler/codegen/launches.hpp"
#include "compiler/schedule/loops/kernel_loops.hpp"

namespace cleave {

/// The loops of one generated kernel. On a CPU they follow the current values, since a window's size is an
/// argument. A GPU's tiles are part of the kernel's text, so they allow for any values.
class LaunchLoops {
public:
    explicit LaunchLoops(const LaunchContext& context);
    LaunchLoops(const LaunchLoops&) = delete;
    LaunchLoops& operator=(const LaunchLoops&) = delete;

    const std::vector<KernelLoop>& all() const { return builder_.loops(); }
    const LoopBuilder& builder() const { return builder_; }

    /// Returns the nodes whose functions the loop calls itself.
    NodeList called_in(const KernelLoop& loop) const;
    /// Returns about how many operations the loop's code has.
    double weight_of(const KernelLoop& loop) const;

private:
    const LaunchContext& context_;
    NodeList written_;
    LoopFacts facts_;
    LoopBuilder builder_;
};

}  // namespace cleave
