#include "engine/prepared_run.hpp"

#include <variant>

namespace cleave {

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
