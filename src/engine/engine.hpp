#pragma once

#include "engine/colours.hpp"
#include "engine/prepared_run.hpp"
#include "engine/range_cache.hpp"
#include "engine/run_builder.hpp"

namespace cleave {

/// Turns requests into pictures on one device. Every front end goes through it. It keeps inputs, ranges,
/// kernels and buffers from one request to the next, so a change of parameter costs only planning. It never
/// prints or exits: failures are Errors, and warnings are in the PreparedRun. Use it from one thread at a
/// time.
class Engine {
public:
    /// It borrows the catalogue and the executor. Given a `preflight`, it runs users' code only once that has
    /// approved it.
    Engine(const Catalogue& catalogue, Executor& executor, std::shared_ptr<Preflight> preflight = nullptr);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    /// Computes one frame, and returns its picture.
    Image render(const Request& request, const FrameInputs& frame = {});

    /// Makes a request ready to run frame after frame. It may build kernels and wait for the device.
    /// `previous` lends its buffers, and so loses its result. Its simulation goes on, if the request allows.
    std::shared_ptr<PreparedRun> prepare(const Request& request, const PreparedRun* previous = nullptr);

    /// Preflights one setting, and throws a KernelCrash that names the setting if it fails.
    void try_extreme(const ExtremeSetting& extreme, double budget_ms);

    RangeCache& ranges() { return ranges_; }
    CodeCache& code() { return builder_.code(); }
    const Catalogue& catalogue() const { return catalogue_; }
    Executor& executor() const { return executor_; }

private:
    std::shared_ptr<PreparedRun> prepare_in_its_shape(const Request& request, const PreparedRun* previous);
    Graph settled_graph(const Request& request, const Graph& whole, const std::string& stage);
    Plan plan_for_window(const Request& request, const Graph& whole, const Graph& graph,
                         const std::optional<Contrast>& contrast);
    std::optional<Contrast> contrast_of(const Request& request, const Graph& graph);
    ScreenColours screen_colours_of(const Request& request, const Graph& whole, const Graph& graph);
    std::optional<ViewedPlan> compared_picture(const Request& request, const Graph& whole,
                                               const ViewedPlan& shown);
    Diagnostics warnings_about(const Plan& plan, const Graph& graph);

    const Catalogue& catalogue_;
    Executor& executor_;
    RunBuilder builder_;
    RangeCache ranges_;
    ScreenColourCache screen_colours_;
};

}  // namespace cleave
