#pragma once

#include "engine/request.hpp"
#include "engine/run_builder.hpp"
#include "engine/video_range.hpp"
#include "runtime/simulation/simulation_monitor.hpp"

namespace cleave {

/// Identifies the values that a graph computes from given inputs.
using ResultKey = HashKey<struct ResultTag>;

/// Measures the ranges that automatic limits, percentages and contrast follow, and remembers them.
///
/// A range over footage covers every frame. Unless the request is for a file, it begins as an estimate, and
/// `measure_more` makes it whole.
class RangeCache {
public:
    RangeCache(const Catalogue& catalogue, Executor& executor, RunBuilder& builder)
        : catalogue_(catalogue), executor_(executor), builder_(builder) {}

    /// When the inputs have changed.
    void forget();

    /// Gives a number to each value that follows a range.
    void settle(Graph& graph, const Request& request);

    /// The range of a node's channels.
    Contrast contrast_at(const Request& request, const Graph& graph, const Node& node);

    /// The same, if the node's values come from a grid, and both lie outside 0..1.
    std::optional<Contrast> stretch_at(const Request& request, const Graph& graph, const Node& node);

    /// One for each range that widens: those of the graph's values, and the contrast's.
    std::vector<SimulationMonitor::RangeProbe> probes(const Request& request, const Graph& graph,
                                                      bool for_contrast,
                                                      const std::shared_ptr<Simulation>& simulation);

    /// Between these, the first estimate that is asked for becomes the one to go on with. The second returns
    /// whether there was any.
    void begin_request() { awaits_estimate_ = true; }
    bool end_request();

    /// How far the range that is still an estimate has been measured, from 0 to 1.
    std::optional<double> share_measured() const;

    /// Goes on with it for about that long. Returns whether it is now whole.
    bool measure_more(double ms);

private:
    struct Measured {
        ValueRanges extremes;
        bool is_estimate = false;
    };
    struct Unfinished {
        ResultKey key;
        std::unique_ptr<VideoRangeMeter> pass;
    };

    ValueRanges extremes_at(const Request& request, const Graph& graph, const Node& node);
    Measured over_video(const Request& request, const PlanRunner& run, ResultKey key);
    ValueRanges over_time(const Request& request, PlanRunner& run);
    bool is_outside_unit_range(const Request& request, const Graph& graph, const Node& input);

    const Catalogue& catalogue_;
    Executor& executor_;
    RunBuilder& builder_;
    std::map<ResultKey, Measured> measured_;
    std::map<std::size_t, bool> first_frame_is_outside_;  // by input
    std::optional<Unfinished> unfinished_;
    bool awaits_estimate_ = false;
};

}  // namespace cleave
