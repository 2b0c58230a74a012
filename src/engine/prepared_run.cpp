#include "engine/prepared_run.hpp"

#include <set>
#include <variant>

#include "runtime/probe_recorder.hpp"

namespace cleave {

// Runs share an input's buffer if they need it in the same layout, so most probes need no feed of their own.
InputFeed::InputFeed(Executor& executor, const Catalogue& catalogue, const PlanRunner& run, std::size_t input,
                     const Frame& example) {
    std::set<cl_mem> fed;
    const auto add = [&](const PlanRunner& reader) {
        const std::size_t before = fed.size();
        for (std::size_t i = 0; i < reader.buffers().size(); ++i)
            if (reader.plan().buffers[i].input == input) fed.insert(reader.buffers()[i].memory().get());
        if (fed.size() > before) feeds_.emplace_back(executor, catalogue, reader, input, example);
    };
    add(run);
    if (run.probes() == nullptr) return;
    for (const ProbeRecorder::Source& source : run.probes()->sources())
        if (source.run) add(*source.run);
}

void InputFeed::put(const Frame& frame) {
    for (FrameFeed& feed : feeds_) feed.put(frame);
}

Graph PreparedRun::displayed_graph() const {
    const SimulationHistory history = run.simulation() ? run.simulation()->history() : SimulationHistory{};
    Graph present = graph;
    for (Node& node : present) {
        for (std::size_t i = 0; i < node.values().size() && !node.inputs.empty(); ++i) {
            double* number = std::get_if<double>(&node.values()[i]);
            if (number == nullptr || !node.pass().parameters[i].is_level()) continue;
            if (const auto widening = node.call().widening.find(i); widening != node.call().widening.end())
                *number = history.value_of(widening->second, *number);
            *number = graph[node.inputs[0]].units.true_value(*number);
        }
    }
    return present;
}

std::optional<Range> PreparedRun::displayed_contrast() const {
    if (!contrast) return std::nullopt;
    Range range = *contrast;
    if (contrast_widening && run.simulation()) {
        const SimulationHistory history = run.simulation()->history();
        range = {history.value_of({*contrast_widening, 0, true}, range.low),
                 history.value_of({*contrast_widening, 1, true}, range.high)};
    }
    return graph.back().units.true_range(range);
}

}  // namespace cleave
