#include "session/quality.hpp"

#include <algorithm>
#include <cmath>

#include "compiler/graph/phases.hpp"

namespace cleave {
namespace {

/// Sets a governed parameter to the value for `level`, which is interpolated on a logarithmic scale.
void set_parameter(Chain& chain, const QualityBounds::GovernedParameter& parameter, double level) {
    const double value =
        parameter.usual *
        std::pow((level < 0 ? parameter.least : parameter.most) / parameter.usual, std::abs(level));
    *chain.value_at(parameter.address) = chain.parameter_at(parameter.address).scalar.whole
                                             ? std::round(value)
                                             : std::clamp(value, std::min(parameter.least, parameter.most),
                                                          std::max(parameter.least, parameter.most));
}

}  // namespace

Request at_quality(Request request, QualityLevel quality, const Catalogue& catalogue) {
    if (!request.is_governed() || request.keeps_sizing || quality == QualityLevel{}) return request;
    const QualityBounds& quality_bounds = *request.chain.quality_bounds;
    const double scale = std::pow(quality_bounds.least_resolution, std::max(0.0, -quality.now));
    for (int* side : {&request.sizing.bounds.width, &request.sizing.bounds.height})
        *side = std::max(1, static_cast<int>(std::lround(*side * scale)));
    for (const QualityBounds::GovernedParameter& parameter : quality_bounds.parameters) {
        const Value* value = request.chain.value_at(parameter.address);
        if (value == nullptr || *value != Value(parameter.usual)) continue;
        set_parameter(request.chain, parameter, quality.at_start);
        if (quality.now == quality.at_start) continue;
        const SimulationKey running = simulation_key(graph_of(request, catalogue));
        set_parameter(request.chain, parameter, quality.now);
        if (simulation_key(graph_of(request, catalogue)) != running)
            set_parameter(request.chain, parameter, quality.at_start);
    }
    return request;
}

}  // namespace cleave
