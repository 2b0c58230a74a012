#pragma once

#include "engine/engine.hpp"
#include "profiler/measurements.hpp"

namespace cleave {

/// How an answer to a lesson's exercise did.
struct ExerciseResult {
    /// One picture beside the model answer's.
    struct Result {
        Size size;
        std::string setting, stage;  ///< each empty for the usual
        Difference difference;       ///< the first, if any is too large
    };

    std::vector<Result> results;
    Strings faults;              ///< in how it is built, whatever its pictures
    Diagnostics warnings;        ///< about its code; they cost no marks
    std::optional<Error> error;  ///< why the marking stopped
    int launches = 0, answer_launches = 0;
    std::optional<double> ms, answer_ms;  ///< only if its pictures are right
    bool is_tie = false;

    const Result* first_wrong() const;
    bool passes() const { return !error && faults.empty() && first_wrong() == nullptr; }
};

/// Marks one variant of `submission`, on `size` alone if there is one. Throws only for a fault in the lesson.
ExerciseResult mark_exercise(Engine& engine, const Chain& lesson, const Chain& submission,
                             const std::string& variant = {}, std::optional<Size> size = std::nullopt);

}  // namespace cleave
