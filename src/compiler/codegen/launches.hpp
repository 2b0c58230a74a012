#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "compiler/schedule/fusion.hpp"

namespace cleave {

/// The index and the layout of one of a plan's buffers.
struct BufferSlot {
    std::size_t index = 0;
    BufferLayout layout;
};

/// Describes one launch to the code generator: what it computes, where its inputs are and where its results
/// go.
struct LaunchContext {
    /// One of the kernel arguments that a parameter expands to. Its name is the parameter's name plus
    /// `suffix`.
    struct Part {
        std::string suffix, type;
        Argument value;
    };

    const Graph& graph;
    CodeCache& code;
    const PlanOptions& options;
    std::vector<std::size_t> nodes;           ///< the nodes to compute; empty to fill only the target
    std::map<std::size_t, BufferSlot> slots;  ///< the buffer of each loaded or stored node
    std::optional<Argument> target;           ///< receives the graph's result, as RGBA8

    /// Makes a generated kernel compute only the given pixels, and mark each pixel that it reads instead of
    /// storing a result.
    struct Tracing {
        argument::Data pixels;  ///< x, y, x, y, …
        /// For each loaded node, this gives a packed buffer of the node's size. The kernel marks it in bytes.
        std::map<std::size_t, std::size_t> marks;
    };
    std::optional<Tracing> tracing;
    std::set<std::size_t> local;  ///< the nodes, computed or loaded, that the kernel keeps in local memory

    /// Returns the last node, which sets the size of the launch.
    std::size_t last() const { return nodes.empty() ? result_index(graph) : nodes.back(); }
    int result_pitch() const { return BufferLayout{graph[last()].size}.pitch(); }

    /// Returns the kernel arguments for the node's parameter at that index.
    std::vector<Part> arguments_for(const Node& node, std::size_t parameter) const;
};

/// Returns the #define lines that describe the shape and the target to shared kernel code.
std::string shape_and_target_defines(Shape shape, const std::optional<Argument>& target);

/// Adds an RGBA8 destination for the plan's result, and returns it as a kernel argument.
Argument add_target(Plan& plan, Sink sink);

/// Returns the call of a hand-tuned kernel, whose arguments are bound by name.
KernelCall tuned_call(const TunedKernel& tuned, const LaunchContext& context);

/// Returns the call of a kernel that is generated around the pixel functions of the context's nodes.
KernelCall generated_call(const LaunchContext& context);

/// Returns the call of a plain kernel, and adds any scratch buffers that it needs to the plan. The context's
/// slots are the buffers of the nodes that are the kernel's further outputs.
KernelCall plain_call(const LaunchContext& context, const Node& node, std::span<const BufferSlot> inputs,
                      const BufferSlot& output, Plan& plan);

/// Returns the call of the C++ function that the node names.
HostCall host_call(const LaunchContext& context, const Node& node, std::span<const BufferSlot> inputs,
                   const BufferSlot& output);

/// Returns a launch that makes a plain kernel's result opaque if its alpha is 0 everywhere.
Launch opaque_launch(const LaunchContext& context, const Node& node, const BufferSlot& result, Plan& plan);

/// Returns a launch that copies a picture into another layout.
Launch conversion_launch(const LaunchContext& context, const BufferSlot& from, const BufferLayout& to,
                         const Argument& destination);

}  // namespace cleave
