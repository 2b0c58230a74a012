#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "engine/engine.hpp"
#include "profiler/measurements.hpp"

namespace cleave {

/// The result of marking an answer to a lesson's exercise.
struct ExerciseResult {
    /// The comparison of one picture with the model answer's.
    struct Result {
        Size size;
        std::string setting, stage;  ///< empty for the default values, and for the last stage
        Difference difference;       ///< the first that is too large, or else the largest
    };

    std::vector<Result> results;
    Strings violations;          ///< the exercise's rules that the answer breaks
    Diagnostics warnings;        ///< about the answer's code; they do not affect the mark
    std::optional<Error> error;  ///< why the marking stopped
    int launches = 0, answer_launches = 0;
    std::optional<double> ms, answer_ms;  ///< measured only if every picture is right
    bool is_tie = false;

    const Result* first_wrong() const;
    bool passes() const { return !error && violations.empty() && first_wrong() == nullptr; }
};

/// Marks one variant of `submission`, at several sizes or only at `size`. Throws only if the lesson itself
/// has a mistake.
ExerciseResult mark_exercise(Engine& engine, const Chain& lesson, const Chain& submission,
                             const std::string& variant = {}, std::optional<Size> size = std::nullopt);

}  // namespace cleave
