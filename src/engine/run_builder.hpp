#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/code_cache.hpp"
#include "engine/colours.hpp"
#include "engine/input_uploads.hpp"
#include "engine/prepared_run.hpp"
#include "runtime/preflight/preflight.hpp"

namespace cleave {

/// Turns a graph into a run on the device: it plans the graph, preflights any user's code, uploads the inputs
/// and allocates the buffers. Use it from one thread at a time.
class RunBuilder {
public:
    /// If `preflight` is null, users' code runs without being tested first.
    RunBuilder(const Catalogue& catalogue, Executor& executor, std::shared_ptr<Preflight> preflight);

    /// Makes later plans read this request's inputs. `whole` is the request's graph. Returns whether any
    /// input is new.
    bool set_inputs(const Request& request, const Graph& whole);

    /// Returns a plan that is safe to run. If the plan is too large for the device, it is split into tiles
    /// where the request allows that.
    Plan plan(const Request& request, const Graph& graph, const Variant& variant, Sink sink);
    /// These two are the halves of `plan`, for a caller that changes the plan in between. The plan has a
    /// native sink and no tiles, and it is tried at its real size.
    Plan untried_plan(const Request& request, const Graph& graph, const Variant& variant);
    void preflight_plan(const Plan& plan);
    /// Preflights the graph and does nothing else. The real size is tried too if it should take less than
    /// `budget_ms`.
    void preflight_setting(const ExtremeSetting& extreme, const Graph& graph, double budget_ms);

    /// Returns a runner for the plan, which reuses the buffers of `previous`. The plan's states continue from
    /// `earlier` if they are compatible.
    PlanRunner start(Plan plan, const Request& request, const PlanRunner* previous,
                     std::shared_ptr<Simulation> earlier);
    /// Plans and starts a part of the request's graph. The result stays in the part's own format.
    PlanRunner start_part(const Request& request, const Graph& part, std::shared_ptr<Simulation> simulation);

    CodeCache& code() { return code_; }

private:
    PlanOptions options_for(const Request& request, Sink sink) const;
    bool allows_tuned_groups(const Plan& plan);
    std::optional<Preflight::Plans> plans_to_try(const Request& request, const Graph& graph,
                                                 const Variant& variant, const PlanOptions& options,
                                                 const Plan* real);
    void preflight(const Request& request, const Graph& graph, const Variant& variant, PlanOptions options,
                   const Plan* real, Preflight::Budget budget, const std::optional<std::string>& setting);
    std::vector<DeviceImage> buffers_for(const Plan& plan, const PlanRunner* previous);
    std::shared_ptr<Simulation> simulation_for(const Plan& plan, std::shared_ptr<Simulation> earlier);

    const Catalogue& catalogue_;
    Executor& executor_;
    std::shared_ptr<Preflight> preflight_;
    CodeCache code_;
    InputColourConverter colour_converter_;
    InputUploads uploads_;
};

}  // namespace cleave
