#pragma once

#include <optional>
#include <string>
#include <utility>

#include "language/toml/toml_fields.hpp"

namespace cleave {

/// What a learner's chain is marked on.
struct Exercise {
    /// The bounds on what the modelled GPU counts. The first three apply to each kernel.
    struct Targets {
        std::optional<double> least_active_lanes, least_coalescing, most_bank_conflicts;
        std::optional<double> most_accesses_per_pixel, most_operations_per_pixel, least_items_per_pixel;

        bool has_any() const { return *this != Targets{}; }
        bool operator==(const Targets&) const = default;
    };

    std::string starter, answer;                  ///< the paths of the starting chain and the model answer
    std::optional<std::pair<int, int>> launches;  ///< the fewest and the most that are allowed
    Strings checkpoints, sets, needs, avoids;
    Targets targets;
    bool is_exact = false;
};

/// Reads the table `[exercise]` of the chain at `path`.
Exercise read_exercise(const toml::table& table, const std::string& path);

}  // namespace cleave
