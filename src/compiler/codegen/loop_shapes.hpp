#pragma once

#include <functional>

#include "compiler/codegen/interior.hpp"
#include "compiler/codegen/work_items.hpp"

namespace cleave {

/// Describes how each loop of a generated kernel goes over its pictures: what it keeps, where it checks its
/// reads, and how it uses the caches.
class LoopShaper {
public:
    /// These let it name a node as the kernel does, and give the kernel an argument.
    struct Naming {
        std::function<KernelDescription::Picture(std::size_t node)> describe;
        AddField add_field;
    };

    LoopShaper(const LaunchContext& context, const LaunchLoops& loops, bool wants_lanes);

    bool relies_on_interior(std::size_t node, std::size_t slot) const;

    /// Adds the loops to the description of a kernel that has all its functions.
    void shape(KernelDescription& kernel, const Naming& naming) const;

private:
    InteriorFinder interior_finder() const;
    KernelDescription::Loop describe(const KernelLoop& loop, const Naming& naming) const;
    void add_reading_ahead(KernelDescription& kernel, const Naming& naming) const;
    bool outgrows_cache() const;

    const LaunchContext& context_;
    const Graph& graph_;
    const LaunchLoops& loops_;
    bool is_for_cpu_, wants_lanes_;
    InteriorFinder interior_;
};

}  // namespace cleave
