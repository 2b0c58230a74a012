#pragma once

#include <map>

#include "compute/run.hpp"
#include "engine/input.hpp"

namespace cleave {

/// Everything that decides a picture, but for the moment.
struct Request {
    Chain chain;  ///< after with_inputs
    std::vector<Input> inputs;
    std::string variant;  ///< empty for the default
    std::string stage;    ///< whose result is wanted; empty for the last
    Sizing sizing;
    std::optional<Shape> shape;  ///< nothing for the device's own
    Sink sink = Sink::Native;
    bool stretch_view = false;  ///< show one channel over its range, where that is not within 0..1
};

/// The whole chain's graph. Throws for any mistake in the request that shows without a device.
Graph graph_of(const Request& request, const Catalogue& catalogue);

/// A request that is ready to run, frame after frame.
struct Prepared {
    Run run;
    Graph graph;  ///< up to the stage wanted, with automatic limits as numbers
    std::string variant;
    std::optional<Range> view;  ///< the stretch, if there is one
};

/// Turns requests into runs on one device. It keeps inputs, ranges and buffers from one request to the
/// next, so a change of parameter costs only planning. Use it from one thread at a time.
class Engine {
public:
    Engine(const Catalogue& catalogue, Executor& executor) : catalogue_(catalogue), executor_(executor) {}

    /// May build kernels and wait for the device. `previous` lends its buffers, and so its result is lost.
    std::shared_ptr<Prepared> prepare(const Request& request, const Prepared* previous = nullptr);

private:
    struct Upload {
        std::shared_ptr<const Image> source;
        InputKind kind;
        DeviceImage image;
    };

    std::vector<DeviceImage> upload_inputs(const Request& request);
    Range range_of(const Graph& graph, const Node& node, std::span<const DeviceImage> inputs,
                   PlanOptions options);

    const Catalogue& catalogue_;
    Executor& executor_;
    std::vector<Upload> uploads_;
    std::map<std::string, Range> ranges_;
};

}  // namespace cleave
