#pragma once

#include <optional>
#include <vector>

#include "chain/chain.hpp"

namespace cleave {

/// A Sweep is the series of values that one parameter takes in a contact sheet.
struct Sweep {
    ParameterAddress address;
    double from = 0, to = 1;  ///< these and `count` are unused if the parameter has a list of choices
    int count = 5;
    bool in_percent = false;
};

inline constexpr int max_sweep_count = 16;

/// Returns whether the chain has that parameter, and it is a single number or a choice that the user can set.
bool can_sweep(const Chain& chain, const ParameterAddress& address);
/// Returns all such parameters, leaving out those of bypassed stages.
std::vector<ParameterAddress> sweepable_parameters(const Chain& chain);

/// Returns a sweep over the parameter's range or, if it has none, around its value. `automatic` is the number
/// that an automatic limit has now, if that is known.
Sweep usual_sweep(const Chain& chain, const ParameterAddress& address, int count,
                  std::optional<double> automatic = {});

/// Returns the sweep's distinct values. Those between the ends are rounded to be easy to read. They rise by
/// equal factors if the ends are two decades or more apart, as on a slider.
std::vector<Value> values_of(const Sweep& sweep, const Chain& chain);

}  // namespace cleave
