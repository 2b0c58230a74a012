#include "chain/values.hpp"

#include <algorithm>
#include <string_view>
#include <utility>
#include <variant>

#include "core/error.hpp"

namespace cleave {
namespace {

bool mentions(const std::optional<ExpressionPair>& pair, const std::string& name) {
    return pair && ((*pair)[0].mentions(name) || (*pair)[1].mentions(name));
}

/// Asks a question about a parameter of a chain that is used as a stage, of the inner stage that has it.
bool holds_within(const StageUse& use, const std::string& parameter,
                  bool (*test)(const StageUse&, const std::string&)) {
    return std::ranges::any_of(use.stage->chain->stages, [&](const StageUse& inner) {
        return parameter.starts_with(inner.name + '.') &&
               test(inner, parameter.substr(inner.name.size() + 1));
    });
}

bool sets_a_size(const StageUse& use, const std::string& parameter) {
    if (mentions(use.size, parameter)) return true;
    if (use.stage->chain) return holds_within(use, parameter, sets_a_size);
    return (use.stage->levels && use.stage->levels->mentions(parameter)) ||
           std::ranges::any_of(use.stage->passes,
                               [&](const auto& pass) { return mentions(pass->size, parameter); });
}

}  // namespace

std::optional<Range> range_of_moving(const Parameter& parameter, const Value& value) {
    if (parameter.components != 1) return std::nullopt;
    if (const auto* swing = std::get_if<Swing>(&value))
        return Range{std::min(swing->from[0], swing->to[0]), std::max(swing->from[0], swing->to[0])};
    const auto* live = std::get_if<LiveValue>(&value);
    if (live == nullptr) return std::nullopt;
    const Range limits = parameter.limits(), bounds = live->source().bounds;
    return Range{std::clamp(bounds.low, limits.low, limits.high),
                 std::clamp(bounds.high, limits.low, limits.high)};
}

Variables variables_of(std::span<const Parameter> parameters, std::span<const Value> values,
                       bool use_minimums) {
    Variables variables;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::string& name = parameters[i].name;
        if (const double* number = std::get_if<double>(&values[i])) variables[name] = *number;
        if (const auto range = range_of_moving(parameters[i], values[i]))
            variables[name] = use_minimums ? range->low : range->high;
        if (const NumberList* rows = std::get_if<NumberList>(&values[i]))
            variables.insert(
                {{name + "_width", rows->columns}, {name + "_height", rows->values.size() / rows->columns}});
    }
    return variables;
}

Chain with_links_followed(Chain chain) {
    for (StageUse& use : chain.stages) {
        for (std::size_t i = 0; i < use.values.size(); ++i) {
            if (!std::holds_alternative<ParameterLink>(use.values[i])) continue;
            const std::string link = to_text(use.values[i]);
            try {
                const Value& value = *chain.value_at(chain.address_of(std::string_view(link).substr(1)));
                if (std::holds_alternative<ParameterLink>(value))
                    throw Error("that is a link too, and comes no earlier");
                const Parameter& parameter = use.stage->parameters[i];
                const auto* percentage = std::get_if<Percentage>(&value);
                const bool needs_fraction = percentage != nullptr && !parameter.takes_percentages;
                use.values[i] =
                    parameter.parse(to_text(needs_fraction ? Value(percentage->number / 100) : value));
            } catch (const Error& error) {
                throw Error("{}.{} = {}: {}", use.name, use.stage->parameters[i].name, link, error.what());
            }
        }
    }
    return chain;
}

std::vector<ParameterAddress> parameters_in_sizes(const Chain& chain) {
    std::vector<ParameterAddress> sizing;
    std::vector<std::pair<ParameterAddress, ParameterAddress>> links;
    for (const StageUse& use : chain.stages) {
        for (std::size_t i = 0; i < use.values.size(); ++i) {
            const ParameterAddress address{use.name, use.stage->parameters[i].name};
            if (sets_a_size(use, address.parameter)) sizing.push_back(address);
            if (const ParameterLink* link = std::get_if<ParameterLink>(&use.values[i]))
                links.emplace_back(address, chain.address_of(link->stage_name + '.' + link->parameter));
        }
    }
    for (std::size_t i = 0; i < sizing.size(); ++i) {
        for (const auto& [from, to] : links) {
            const ParameterAddress& other = sizing[i] == from ? to : from;
            if ((sizing[i] == from || sizing[i] == to) && std::ranges::count(sizing, other) == 0)
                sizing.push_back(other);
        }
    }
    return sizing;
}

bool sets_size_or_launch(const StageUse& use, const std::string& parameter) {
    const auto uses_parameter = [&](const LaunchSettings& launch_settings) {
        return mentions(launch_settings.work_size, parameter) ||
               mentions(launch_settings.work_offset, parameter) ||
               mentions(launch_settings.group_size, parameter);
    };
    return sets_a_size(use, parameter) || uses_parameter(use.launch_settings) ||
           (use.role.repeat && use.role.repeat->mentions(parameter)) ||
           (use.stage->chain && holds_within(use, parameter, sets_size_or_launch)) ||
           std::ranges::any_of(use.stage->passes, [&](const auto& pass) {
               return uses_parameter(pass->launch_settings) ||
                      (pass->repeat && pass->repeat->mentions(parameter)) ||
                      (pass->on_cpu && uses_parameter(pass->on_cpu->launch_settings));
           });
}

void require_constant_sizes(const Chain& chain) {
    for (const StageUse& use : chain.stages) {
        for (const Parameter& parameter : use.stage->parameters) {
            const Value& value = *use.value_of(parameter.name);
            if (!can_move(value) || !sets_size_or_launch(use, parameter.name)) continue;
            throw Error("{}.{} cannot {}, as it sets a size, a launch or a repeat", use.name, parameter.name,
                        std::holds_alternative<Swing>(value) ? "swing" : "follow " + to_text(value));
        }
    }
}

}  // namespace cleave
