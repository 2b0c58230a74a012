#pragma once

#include <stop_token>

#include "compiler/schedule/view_plan.hpp"
#include "engine/input.hpp"
#include "runtime/simulation/simulation.hpp"

namespace cleave {

/// Told after each frame. If it throws, the work ends and leaves no half file.
using OnProgress = std::function<void(int done, int total)>;

/// What a file can hold: any values, or only those from 0 to 1.
enum class FileKind : std::uint8_t { Values, Picture };

/// Everything that decides a picture, but for the moment.
struct Request {
    Chain chain;  ///< after with_inputs
    std::vector<Input> inputs;
    std::string variant;  ///< empty for the default
    std::string stage;    ///< whose result is wanted; empty for the last
    OutputSizing sizing;
    std::optional<Shape> shape;  ///< nothing for the device's own
    Sink sink = Sink::Native;
    bool may_tile = false;             ///< a native result that the device cannot hold is made in tiles
    std::optional<ViewSettings> look;  ///< in the window; it has no part in a native result

    std::uint64_t serial = 0;  ///< tells the window which of its changes a run has

    // A simulation to go on with, if its states suit: one on the same executor, or a copy of any.
    std::shared_ptr<Simulation> simulation;
    std::shared_ptr<const SavedSimulation> saved;

    std::stop_token stop;  ///< makes the measuring of a range, or the rendering of a still, throw Cancelled

    /// What the result goes into. For a file, ranges are measured over all frames before any is made.
    std::optional<FileKind> file;
    OnProgress on_measuring;

    bool has_video() const;

    /// Whether the governor chooses its size, so that it is stretched over the window.
    bool is_governed() const { return chain.quality_bounds && !sizing.exact; }

    /// Steps a second; 0 for one a frame.
    double step_rate() const;

    /// A chain that plots takes a column as a series without saying so.
    InputKind kind_of_input(std::size_t index) const;
};

/// Gives a chain that has a `sample` a test card for each input that it lacks.
void add_samples(Request& request);

/// How the request is planned for that device.
PlanOptions plan_options(const Request& request, const Device& device, Sink sink);

/// The graph of the whole of the variant. Throws for any mistake in the request that shows without a device.
Graph graph_of(const Request& request, const Catalogue& catalogue);

bool has_users_code(const Graph& graph);

/// The work of `graph`, which is a part of the request's, on a few thousand pixels at most.
Graph miniature_of(const Request& request, const Graph& graph, const Catalogue& catalogue);

/// A request with one parameter of a user's stage at an end of its range.
struct ExtremeSetting {
    Request request;
    std::string setting;  ///< as "radius = 32"
};

std::vector<ExtremeSetting> extremes_of(const Request& request);

}  // namespace cleave
