#pragma once

#include "compiler/graph/graph.hpp"
#include "media/frame_source.hpp"
#include "runtime/frame_packing.hpp"
#include "runtime/plan_runner.hpp"

namespace cleave {

/// A request that is ready to run, frame after frame.
struct PreparedRun {
    PlanRunner run;
    Graph graph;  ///< up to the stage wanted, with automatic limits as numbers
    std::string variant;
    Diagnostics warnings;           ///< about users' code
    std::optional<Range> contrast;  ///< the values that show as black and white, if the look stretches them
    std::uint64_t serial = 0;       ///< the request's
    std::optional<ColourSpace> colour;          ///< of the result; nothing if its numbers are not colours
    std::optional<RangeKey> contrast_widening;  ///< as in a Contrast
    struct VideoFeed {
        std::shared_ptr<const FrameSource> frame_source;
        std::unique_ptr<FrameFeed> feed;
    };
    std::map<std::size_t, VideoFeed> feeds;  ///< in the window, for each input that has footage

    bool is_animated() const { return run.plan().is_animated() || !feeds.empty(); }

    /// As the user is told of them: with ranges as they have widened so far, and in the inputs' own units.
    Graph present_graph() const;
    std::optional<Range> present_contrast() const;
};

}  // namespace cleave
