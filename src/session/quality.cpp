#include "session/quality.hpp"

#include <algorithm>
#include <cmath>

#include "compiler/graph/phases.hpp"

namespace cleave {
namespace {

void set_parameter(Chain& chain, const QualityBounds::GovernedParameter& bound, double share) {
    const double value =
        bound.usual * std::pow((share < 0 ? bound.least : bound.most) / bound.usual, std::abs(share));
    *chain.value_at(bound.address) =
        chain.parameter_at(bound.address).scalar.whole
            ? std::round(value)
            : std::clamp(value, std::min(bound.least, bound.most), std::max(bound.least, bound.most));
}

}  // namespace

Request at_quality(Request request, QualityLevel quality, const Catalogue& catalogue) {
    if (!request.is_governed() || quality == QualityLevel{}) return request;
    const QualityBounds& quality_bounds = *request.chain.quality_bounds;
    const double share = std::pow(quality_bounds.least_resolution, std::max(0.0, -quality.now));
    for (int* side : {&request.sizing.bounds.width, &request.sizing.bounds.height})
        *side = std::max(1, static_cast<int>(std::lround(*side * share)));
    for (const QualityBounds::GovernedParameter& bound : quality_bounds.parameters) {
        const Value* value = request.chain.value_at(bound.address);
        if (value == nullptr || *value != Value(bound.usual)) continue;
        set_parameter(request.chain, bound, quality.at_start);
        if (quality.now == quality.at_start) continue;
        const SimulationKey running = simulation_key(graph_of(request, catalogue));
        set_parameter(request.chain, bound, quality.now);
        if (simulation_key(graph_of(request, catalogue)) != running)
            set_parameter(request.chain, bound, quality.at_start);
    }
    return request;
}

}  // namespace cleave
