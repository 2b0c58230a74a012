#pragma once

#include <string>

#include "core/strings.hpp"

namespace cleave {

/// Says where a picture is between the pass that computes it and the passes that read it.
enum class Placement {
    Inline,  ///< nowhere: each read computes its pixel again
    Local,   ///< in a work-group's own memory: a sliding window of rows on a CPU, or a tile on a GPU
    Stored,  ///< in a buffer, which a later launch reads
};

inline Strings placement_names() {
    return {"inline", "local", "stored"};
}

inline std::string name_of(Placement placement) {
    return placement_names().at(static_cast<std::size_t>(placement));
}

inline Placement placement_named(std::string_view name) {
    return static_cast<Placement>(require_name(placement_names(), name, "placement"));
}

}  // namespace cleave
