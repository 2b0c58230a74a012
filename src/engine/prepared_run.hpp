#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "compiler/analysis/lineage.hpp"
#include "engine/checkpoint/checkpoint.hpp"
#include "media/frame_source.hpp"
#include "runtime/frame_packing.hpp"
#include "runtime/plan_runner.hpp"

namespace cleave {

/// Writes video frames into one input of a run, and of the runs that compute its probes.
class InputFeed {
public:
    /// The arguments are those of a FrameFeed.
    InputFeed(Executor& executor, const Catalogue& catalogue, const PlanRunner& run, std::size_t input,
              const Frame& example);

    void put(const Frame& frame);

private:
    std::list<FrameFeed> feeds_;
};

/// A request that is ready to run, frame after frame.
struct PreparedRun {
    PlanRunner run;
    Graph graph;  ///< ends at the requested stage, and has numbers for its automatic limits
    std::string variant;
    Diagnostics warnings;               ///< about users' code
    std::optional<Range> contrast;      ///< the values shown as black and white, if the view stretches them
    std::uint64_t serial = 0;           ///< copied from the request
    std::optional<ColourSpace> colour;  ///< of the result, if its values are colours
    std::optional<RangeKey> contrast_widening;  ///< the simulation's range that the contrast follows

    /// A video input, and the feed that uploads its frames to the run.
    struct VideoFeed {
        std::shared_ptr<const FrameSource> frame_source;
        std::unique_ptr<InputFeed> feed;
    };
    std::map<std::size_t, VideoFeed> feeds;  ///< by input index; only a run for the window has any

    ResultKey history_key;  ///< equal for runs that would keep the same earlier frames
    /// The earlier frames of the run and of its measurements, by the words that a checkpoint adds to their
    /// names.
    std::map<std::string, std::shared_ptr<FrameHistory>> frame_histories;

    // These are set only for a simulation. A checkpoint cannot store a range's key, so it uses the name of
    // the stage whose range it is.
    SimulationSetup setup;
    std::map<std::string, RangeKey> widening_ranges;

    bool is_animated() const { return run.plan().is_animated() || !feeds.empty(); }

    /// These return the graph and the contrast as the user should see them: in the inputs' own units, and
    /// with each range as wide as the simulation has made it so far.
    Graph displayed_graph() const;
    std::optional<Range> displayed_contrast() const;
};

}  // namespace cleave
