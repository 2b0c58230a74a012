#pragma once

#include <optional>
#include <string_view>

#include "core/strings.hpp"

namespace cleave {

/// The profiling tools that the window offers.
enum class Instrument { Cuts, Why, Timeline, Groups, Footprint, Race, Warp };

/// Returns the instruments' names on the command line, in the order of the enum.
inline Strings instrument_names() {
    return {"cuts", "why", "timeline", "groups", "footprint", "race", "warp"};
}

inline std::optional<Instrument> instrument_named(std::string_view name) {
    const auto index = find_name(instrument_names(), name);
    return index ? std::optional(static_cast<Instrument>(*index)) : std::nullopt;
}

}  // namespace cleave
