#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/colours.hpp"
#include "engine/prepared_run.hpp"
#include "engine/range_cache.hpp"
#include "engine/run_builder.hpp"

namespace cleave {

/// Turns requests into pictures on one device. Every front end goes through the engine. It caches inputs,
/// ranges, kernels and buffers between requests, so changing a parameter costs only a new plan. It never
/// prints or exits: failures are thrown as Errors, and warnings are in the PreparedRun. Use it from one
/// thread at a time.
class Engine {
public:
    /// The catalogue and the executor must outlive the engine. If there is a `preflight`, users' code runs
    /// only after the preflight has approved it.
    Engine(const Catalogue& catalogue, Executor& executor, std::shared_ptr<Preflight> preflight = nullptr);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    /// Computes one frame, and returns its picture.
    Image render(const Request& request, const FrameInputs& frame = {});

    /// Makes a request ready to run frame after frame. This may build kernels and wait for the device. The
    /// new run reuses the buffers of `previous`, whose result is then no longer valid. It also continues the
    /// simulation of `previous`, if the request allows that.
    std::shared_ptr<PreparedRun> prepare(const Request& request, const PreparedRun* previous = nullptr);

    /// Preflights one setting, and throws a KernelCrash that names the setting if it fails.
    void preflight_extreme(const ExtremeSetting& extreme, double budget_ms);

    /// Builds the kernels that the run's loops would need for other numbers of turns.
    void build_other_loop_kernels(const Request& request, const PreparedRun& prepared);

    /// Returns the part of the request's `whole` graph that ends at `stage`, with its automatic limits
    /// resolved to numbers. The builder then plans for this request's inputs.
    Graph resolved_graph(const Request& request, const Graph& whole, const std::string& stage);

    RunBuilder& builder() { return builder_; }
    RangeCache& ranges() { return ranges_; }
    CodeCache& code() { return builder_.code(); }
    const Catalogue& catalogue() const { return catalogue_; }
    Executor& executor() const { return executor_; }

private:
    std::shared_ptr<PreparedRun> prepare_as_requested(const Request& request, const PreparedRun* previous);
    void monitor_simulation(const Request& request, const std::vector<Graph>& probed, bool keeps_copies,
                            PreparedRun& prepared);
    Plan plan_for_window(const Request& request, const Graph& whole, const Graph& graph,
                         const std::optional<Contrast>& contrast);
    std::optional<Contrast> stretch_for_file(const Request& request, const Graph& graph);
    std::optional<Contrast> contrast_of(const Request& request, const Graph& graph);
    ScreenColours screen_colours_of(const Request& request, const Graph& whole, const Graph& graph);
    std::optional<ViewedPlan> compared_picture(const Request& request, const Graph& whole,
                                               const ViewedPlan& shown);

    const Catalogue& catalogue_;
    Executor& executor_;
    RunBuilder builder_;
    RangeCache ranges_;
    ScreenColourCache screen_colours_;
};

}  // namespace cleave
