#pragma once

#include <functional>
#include <string>

#include "compiler/codegen/interior.hpp"
#include "compiler/codegen/launches.hpp"
#include "compiler/schedule/kernel_loops.hpp"

namespace cleave {

/// Decides how a generated kernel goes over its pictures: its loops, their local memory and its work-items.
class LoopShaper {
public:
    /// These let it name a node as the kernel does, and give the kernel an argument.
    struct Naming {
        std::function<KernelDescription::Picture(std::size_t node)> describe;
        std::function<void(const std::string& type, const std::string& name, Argument value)> add_field;
    };

    LoopShaper(const LaunchContext& context, bool wants_lanes);

    bool relies_on_interior(std::size_t node, std::size_t slot) const;

    /// Completes the description of a kernel that has all its functions, and sets the call's work-items.
    void shape(KernelDescription& kernel, KernelCall& call, const Naming& naming);

private:
    std::vector<InputFootprint> footprints_of(std::size_t node) const;
    LoopBuilder build_loops() const;
    InteriorFinder interior_finder() const;
    NodeList called_in(const KernelLoop& loop) const;
    KernelDescription::Loop describe(const KernelLoop& loop, const Naming& naming) const;
    void add_reading_ahead(KernelDescription& kernel, const Naming& naming) const;
    void use_windows(KernelCall& call, const Naming& naming);
    void use_tiles(KernelDescription& kernel, KernelCall& call);
    void use_columns(KernelDescription& kernel, KernelCall& call) const;
    double weight_of(const KernelLoop& loop) const;
    std::vector<InnerPicture> inner_pictures() const;

    const LaunchContext& context_;
    const Graph& graph_;
    bool is_for_cpu_, wants_lanes_;
    NodeList written_;
    LoopBuilder builder_;
    InteriorFinder interior_;
    std::vector<std::size_t> local_bytes_;  // for each loop
    std::vector<double> repeats_;           // likewise
};

}  // namespace cleave
