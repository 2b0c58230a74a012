#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "compiler/schedule/view_plan.hpp"
#include "engine/checkpoint/checkpoint.hpp"
#include "engine/input.hpp"
#include "runtime/simulation/simulation.hpp"

namespace cleave {

/// A callback that is called after each frame. If it throws, the work stops and leaves no partial file.
using OnProgress = std::function<void(int done, int total)>;

/// What a file can hold: any values, or only those from 0 to 1.
enum class FileKind : std::uint8_t { Values, Picture };

/// Which of a chain's probes a run reads.
enum class Probing : std::uint8_t {
    None,
    Possible,  ///< a probe that cannot be read is left out, with a warning
    All,       ///< a probe that cannot be read is an error
};

/// Everything that decides a picture, except for the FrameInputs, which change from frame to frame.
struct Request {
    Chain chain;  ///< as with_inputs returns it
    std::vector<Input> inputs;
    std::string variant;  ///< empty for the default
    std::string stage;    ///< the stage whose result is wanted; empty for the last
    OutputSizing sizing;
    std::optional<Shape> shape;  ///< if unset, the device's usual shape
    Sink sink = Sink::Native;
    /// Allows tiles, if the pictures are too large for the device. A request for the window always does.
    bool may_tile = false;
    /// Promises that a large result in colour will be read only through ResultBands.
    bool reads_bands = false;
    std::optional<ViewSettings>
        view_settings;  ///< how the window shows the result; a native result ignores it

    std::uint64_t serial = 0;  ///< tells the window which of its changes a run includes

    // A simulation to continue, if its states fit. `simulation` must be on the same executor, while `saved`
    // is a copy that may come from any device.
    std::shared_ptr<Simulation> simulation;
    std::shared_ptr<const SavedSimulation> saved;

    std::stop_token stop;  ///< makes measuring a range, or rendering a still, throw Cancelled

    /// The kind of file that the result is for, if any. For a file, ranges are measured over all the frames
    /// before the first one is rendered.
    std::optional<FileKind> file;
    /// The file takes data and integers as numbers, even though it takes anything else as a picture.
    bool keeps_plain_numbers = false;
    /// If the user has chosen 8 or 16 bits for a still, this is the greatest integer that it holds.
    std::optional<int> greatest_integer;
    OnProgress on_measuring;

    Probing probing = Probing::None;
    /// A checkpoint to continue from. It takes the place of `saved`, but not of `simulation`.
    std::optional<Resumption> resumption;
    bool keeps_sizing = false;  ///< `sizing` is a checkpoint's, so the governor must leave the run alone

    /// If set, this changes each graph that is made of the chain, at any size. It must keep the chain's
    /// result last, and it may throw an Error.
    std::function<void(Graph&)> edit_graph;

    bool has_video() const;

    /// Returns whether the governor chooses the result's size. If so, the result is scaled to fit the window.
    bool is_governed() const { return chain.quality_bounds && !sizing.exact; }

    /// Returns the simulation's steps per second, or 0 for one step per frame.
    double step_rate() const;

    /// Returns how the chain reads that input. A chain that plots reads a single row or column as a series,
    /// even if it does not declare so.
    InputKind kind_of_input(std::size_t index) const;
};

/// If the chain has a `sample`, adds a test card for each input that is missing.
void add_samples(Request& request);

InputSamples samples_in(const ImageHandle& input);

/// Returns the options for planning the request on that device.
PlanOptions plan_options(const Request& request, const Device& device, Sink sink);

/// Returns the whole graph of the request's variant. Throws for any mistake in the request that can be found
/// without a device.
Graph graph_of(const Request& request, const Catalogue& catalogue);

bool has_users_code(const Graph& graph);

/// Returns `graph`, which is a part of the request's graph, shrunk to some thousands of pixels.
Graph miniature_of(const Request& request, const Graph& graph, const Catalogue& catalogue);

/// A request with one parameter of a user's stage at an end of its range.
struct ExtremeSetting {
    Request request;
    std::string setting;  ///< such as "radius = 32"
};

/// Returns a request for each end of each parameter of the user's stages, and for each option of a choice.
std::vector<ExtremeSetting> extreme_settings_of(const Request& request);

/// Returns the request in the shape that it has on the device, but with no stage in vector lanes.
Request without_lanes(Request request, const Device& device);

}  // namespace cleave
