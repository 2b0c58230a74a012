#pragma once

#include "core/strings.hpp"

namespace cleave {

enum class Instrument { Cuts, Why, Timeline, Groups, Footprint, Race };

/// As the command line has them, in that order.
inline Strings instrument_names() {
    return {"cuts", "why", "timeline", "groups", "footprint", "race"};
}

inline std::optional<Instrument> instrument_named(std::string_view name) {
    const auto place = find_name(instrument_names(), name);
    return place ? std::optional(static_cast<Instrument>(*place)) : std::nullopt;
}

}  // namespace cleave
