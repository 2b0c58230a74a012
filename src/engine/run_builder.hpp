#pragma once

#include "compiler/code_cache.hpp"
#include "engine/colours.hpp"
#include "engine/input_uploads.hpp"
#include "engine/prepared_run.hpp"
#include "runtime/preflight/preflight.hpp"

namespace cleave {

/// Takes a graph to the device: it plans the graph, has any user's code preflighted, uploads the inputs and
/// allocates the buffers. Use it from one thread at a time.
class RunBuilder {
public:
    /// Without a `preflight`, users' code runs untried.
    RunBuilder(const Catalogue& catalogue, Executor& executor, std::shared_ptr<Preflight> preflight);

    /// Later plans read this request's inputs. `whole` is its graph. Returns whether any input is new.
    bool set_inputs(const Request& request, const Graph& whole);

    /// Returns a plan that is safe to run and fits the device, in tiles if it has to be and the request
    /// allows.
    Plan plan(const Request& request, const Graph& graph, const Variant& variant, Sink sink);
    /// Only preflights the graph, at the real size if that should take less than `budget_ms`.
    void try_setting(const ExtremeSetting& extreme, const Graph& graph, double budget_ms);

    /// `previous` lends its buffers. The plan's states go on from `earlier`, if they suit.
    PlanRunner start(Plan plan, const Request& request, const PlanRunner* previous,
                     std::shared_ptr<Simulation> earlier);
    /// Plans and starts a part of the request's graph, which ends in its own format.
    PlanRunner start_part(const Request& request, const Graph& part, std::shared_ptr<Simulation> simulation);

    CodeCache& code() { return code_; }

private:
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
