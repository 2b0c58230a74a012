#pragma once

#include <map>

#include "compiler/schedule/fusion.hpp"

namespace cleave {

/// One of a plan's buffers.
struct BufferSlot {
    std::size_t index = 0;
    BufferLayout layout;
};

/// Where one launch finds its inputs and puts its results.
struct LaunchContext {
    /// A kernel argument that a parameter turns into. Its name is the parameter's and then `suffix`.
    struct Part {
        std::string suffix, type;
        Argument value;
    };

    const Graph& graph;
    CodeCache& code;
    const PlanOptions& options;
    std::vector<std::size_t> nodes;           ///< to compute; none to only fill the target
    std::map<std::size_t, BufferSlot> slots;  ///< of the nodes that are loaded or stored
    std::optional<Argument> target;           ///< takes the graph's result, as RGBA8

    /// Makes a generated kernel store nothing, but work out these pixels and mark each one that it reads.
    struct Tracing {
        argument::Data pixels;                     ///< x, y, x, y, …
        std::map<std::size_t, std::size_t> marks;  ///< by loaded node: a packed buffer of its size, as bytes
    };
    std::optional<Tracing> tracing;

    /// The node whose size the launch has.
    std::size_t last() const { return nodes.empty() ? graph.size() - 1 : nodes.back(); }
    int result_pitch() const { return BufferLayout{graph[last()].size}.pitch(); }

    std::vector<Part> arguments_for(const Node& node, std::size_t parameter) const;
};

/// The macros that tell shared kernel code about the shape and the target.
std::string switches(Shape shape, const std::optional<Argument>& target);

/// Gives the plan somewhere to put its result as RGBA8.
Argument add_target(Plan& plan, Sink sink);

/// Binds a tuned kernel's arguments by their names.
KernelCall tuned_call(const TunedKernel& tuned, const LaunchContext& site);

/// Writes a kernel around pixel functions, from kernels/engine/launch.cl.mustache.
KernelCall generated_call(const LaunchContext& site);

/// A user's kernel as it stands, and any scratch buffers of its own in the plan.
KernelCall plain_call(const LaunchContext& site, const Node& node, std::span<const BufferSlot> inputs,
                      const BufferSlot& output, Plan& plan);

/// The C++ function that the node names.
HostCall host_call(const LaunchContext& site, const Node& node, std::span<const BufferSlot> inputs,
                   const BufferSlot& output);

/// Copies a picture into another layout.
Launch conversion(const LaunchContext& site, const BufferSlot& from, const BufferLayout& to,
                  const Argument& destination);

}  // namespace cleave
