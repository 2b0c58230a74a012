#include "preview/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace cleave {
namespace {

/// Rounds a number to the decimal place that is a tenth of `step`, or finer.
double rounded_for_step(double number, double step) {
    if (step <= 0) return number;
    const int decimals = std::clamp(1 - static_cast<int>(std::floor(std::log10(step))), 0, 40);
    return parse_number(fmt::format("{:.{}f}", number, decimals)).value_or(number) + 0.0;  // -0 becomes 0
}

}  // namespace

bool can_sweep(const Chain& chain, const ParameterAddress& address) {
    const Value* value = chain.value_at(address);
    if (value == nullptr || is_wired(*value)) return false;
    const Parameter& parameter = chain.parameter_at(address);
    return parameter.type == Parameter::Type::Number || parameter.is_limit() || !parameter.choices.empty();
}

std::vector<ParameterAddress> sweepable_parameters(const Chain& chain) {
    std::vector<ParameterAddress> addresses;
    for (const StageUse& use : chain.stages)
        for (const Parameter& parameter : use.stage->parameters)
            if (!use.bypassed && can_sweep(chain, {use.name, parameter.name}))
                addresses.push_back({use.name, parameter.name});
    return addresses;
}

Sweep usual_sweep(const Chain& chain, const ParameterAddress& address, int count,
                  std::optional<double> automatic) {
    const Parameter& parameter = chain.parameter_at(address);
    const Value& value = *chain.value_at(address);
    if (std::holds_alternative<Percentage>(value)) return {address, 10, 90, count, true};
    if (parameter.bounds) return {address, parameter.bounds->low, parameter.bounds->high, count};
    const double now =
        std::holds_alternative<double>(value) ? std::get<double>(value) : automatic.value_or(0);
    const double reach = std::max(now == 0 ? 1 : 0.75 * std::abs(now), parameter.scalar.whole ? 2.0 : 0.0);
    const auto end = [&](double number) {
        return std::clamp(parameter.scalar.whole ? std::round(number) : rounded_for_step(number, reach / 10),
                          parameter.limits().low, parameter.limits().high);
    };
    return {address, end(now - reach), end(now + reach), count};
}

std::vector<Value> values_of(const Sweep& sweep, const Chain& chain) {
    const Parameter& parameter = chain.parameter_at(sweep.address);
    std::vector<Value> values;
    for (const std::string& choice : parameter.choices)
        if (parameter.type != Parameter::Type::Table || !choice.ends_with(reversed_suffix))
            values.emplace_back(choice);
    if (!values.empty()) return values;

    const auto [low, high] = std::minmax(sweep.from, sweep.to);
    const bool is_logarithmic = low > 0 && high >= 100 * low;
    const auto at = [&](int index) {
        const double along = static_cast<double>(index) / std::max(1, sweep.count - 1);
        return is_logarithmic ? sweep.from * std::pow(sweep.to / sweep.from, along)
                              : std::lerp(sweep.from, sweep.to, along);
    };
    double before = NAN;
    for (int i = 0; i < sweep.count; ++i) {
        double number = i == 0                 ? sweep.from
                        : i + 1 == sweep.count ? sweep.to
                                               : rounded_for_step(at(i), std::abs(at(i) - at(i - 1)));
        if (parameter.scalar.whole && !sweep.in_percent) number = std::round(number);
        if (!sweep.in_percent) number = std::clamp(number, parameter.limits().low, parameter.limits().high);
        if (std::exchange(before, number) == number) continue;
        if (sweep.in_percent)
            values.emplace_back(Percentage{number});
        else
            values.emplace_back(number);
    }
    return values;
}

}  // namespace cleave
