#pragma once

#include <map>

#include "engine/colours.hpp"
#include "engine/input_uploads.hpp"
#include "engine/range_cache.hpp"
#include "runtime/frame_packing.hpp"
#include "runtime/pixel_statistics.hpp"
#include "runtime/plan_runner.hpp"
#include "runtime/preflight/preflight.hpp"

namespace cleave {

/// A request that is ready to run, frame after frame.
struct PreparedRun {
    PlanRunner run;
    Graph graph;  ///< up to the stage wanted, with automatic limits as numbers
    std::string variant;
    Strings warnings;               ///< about users' code
    std::optional<Range> contrast;  ///< the values that show as black and white, if the look stretches them
    std::uint64_t serial = 0;       ///< the request's
    std::optional<ColourSpace> colour;             ///< of the result; nothing if its numbers are not colours
    std::optional<std::size_t> contrast_widening;  ///< as in a Contrast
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

/// Turns requests into runs on one device. It keeps inputs, ranges and buffers from one request to the
/// next, so a change of parameter costs only planning. Use it from one thread at a time.
class Engine {
public:
    /// Users' code runs only once `preflight` has approved it, if there is one.
    Engine(const Catalogue& catalogue, Executor& executor, std::shared_ptr<Preflight> preflight = nullptr);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    /// May build kernels and wait for the device. `previous` lends its buffers, which is safe as both use
    /// one in-order queue, and so its result is lost. Its simulation goes on, if the request allows.
    std::shared_ptr<PreparedRun> prepare(const Request& request, const PreparedRun* previous = nullptr);

    /// Throws an KernelCrash that names the setting, if the trial has one with it.
    void try_extreme(const ExtremeSetting& extreme, double budget_ms);

    RangeCache& ranges() { return ranges_; }
    const Catalogue& catalogue() const { return catalogue_; }
    Executor& executor() const { return executor_; }

private:
    std::shared_ptr<PreparedRun> prepare_as_is(const Request& request, const PreparedRun* previous);
    PlanOptions options_for(const Request& request, Sink sink) const;
    bool allows_tuned_groups(const Plan& plan);
    Shape shape_that_fits(const Request& request, const Graph& graph, const Variant& variant, Sink sink);
    Graph settled_graph(const Request& request, const std::string& stage);
    std::optional<Plan> miniature_plan(const Request& request, const Graph& graph, const Variant& variant,
                                       const PlanOptions& options) const;
    void approve(const Request& request, const Graph& graph, const Variant& variant, Preflight::Budget budget,
                 const std::string& setting = {});
    Plan approved_plan(const Request& request, const Graph& graph, const Variant& variant, Sink sink);
    std::shared_ptr<Simulation> simulation_for(const Plan& plan, std::shared_ptr<Simulation> earlier);
    PlanRunner start(Plan plan, const PreparedRun* previous, std::shared_ptr<Simulation> earlier = nullptr);
    void tie_to_inputs(Plan& plan, const Request& request) const;
    PlanRunner start_part(const Request& request, const Graph& part, std::shared_ptr<Simulation> simulation);
    void add_stretch(Graph& graph, const Request& request);
    std::optional<Contrast> contrast_of(const Request& request, const Graph& graph);
    ScreenColours on_screen(const std::optional<ColourSpace>& space);
    std::optional<ViewedPlan> other_picture(const Request& request, const ViewedPlan& shown);

    const Catalogue& catalogue_;
    Executor& executor_;
    std::shared_ptr<Preflight> preflight_;
    InputColourConverter colour_converter_;
    InputUploads uploads_;
    RangeCache ranges_;
    std::vector<std::pair<ColourSpace, ScreenColours>> screen_colours_;
};

}  // namespace cleave
