#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "compiler/analysis/lineage.hpp"
#include "engine/request.hpp"
#include "engine/run_builder.hpp"
#include "engine/video_range.hpp"
#include "runtime/simulation/simulation_monitor.hpp"

namespace cleave {

/// Measures and caches the ranges that automatic limits, percentages and contrast depend on.
///
/// A video's range covers all its frames. Unless the request is for a file, a long video's range starts as an
/// estimate, and `measure_more` completes it.
class RangeCache {
public:
    RangeCache(const Catalogue& catalogue, Executor& executor, RunBuilder& builder)
        : catalogue_(catalogue), executor_(executor), builder_(builder) {}

    /// Empties the cache. Call it when the inputs have changed.
    void clear();

    /// Replaces each automatic limit and percentage in the graph with a number.
    void resolve(Graph& graph, const Request& request);

    /// Returns the range of a node's channels.
    Contrast contrast_at(const Request& request, const Graph& graph, const Node& node);

    /// Returns the range of a node's channels if they need stretching, which is when they come from a grid
    /// and both the grid and the node have values outside 0..1. Data and integers always get a range.
    std::optional<Contrast> stretch_at(const Request& request, const Graph& graph, const Node& node);

    /// Returns a probe for each range that widens as the simulation runs. These are the ranges of the graph's
    /// parameters and, if `for_contrast` is set, the range of its result.
    std::vector<SimulationMonitor::RangeProbe> probes(const Request& request, const Graph& graph,
                                                      bool for_contrast,
                                                      const std::shared_ptr<Simulation>& simulation);

    /// Call these around the preparation of a request. The first range that is estimated between them is the
    /// one that `measure_more` completes. `end_request` returns whether there is such a range.
    void begin_request() { awaits_estimate_ = true; }
    bool end_request();

    /// Returns how much of the estimated range has been measured, from 0 to 1, or nothing if there is no
    /// estimate.
    std::optional<double> fraction_measured() const;

    /// Measures the estimated range for about `ms` milliseconds. Returns whether this call completed it.
    bool measure_more(double ms);

private:
    /// A cached range.
    struct CachedRange {
        ValueRanges extremes;
        bool is_estimate = false;
    };
    /// The measurement that will replace an estimate.
    struct PendingMeasurement {
        ResultKey key;
        std::unique_ptr<VideoRangeMeter> meter;
    };

    ValueRanges extremes_at(const Request& request, const Graph& graph, const Node& node);
    CachedRange over_video(const Request& request, const PlanRunner& run, ResultKey key);
    ValueRanges over_time(const Request& request, PlanRunner& run);
    bool is_outside_unit_range(const Request& request, const Graph& graph, const Node& input);

    const Catalogue& catalogue_;
    Executor& executor_;
    RunBuilder& builder_;
    std::map<ResultKey, CachedRange> measured_;
    std::map<std::size_t, bool> first_frame_is_outside_;  // by input index
    std::optional<PendingMeasurement> pending_;
    bool awaits_estimate_ = false;
};

}  // namespace cleave
