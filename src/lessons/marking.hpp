#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "engine/engine.hpp"
#include "lessons/targets.hpp"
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
    Strings violations;                    ///< the exercise's rules that the answer breaks
    std::vector<model::Finding> findings;  ///< if there are any, no picture was compared
    Diagnostics not_checked;
    std::optional<AnswerCounts> counts;  ///< taken only if the exercise has targets
    Diagnostics warnings;                ///< about the answer's code; they do not affect the mark
    std::optional<Error> error;          ///< why the marking stopped
    int launches = 0, answer_launches = 0;
    std::optional<double> ms, answer_ms;  ///< measured only if every picture is right
    bool is_tie = false;

    const Result* first_wrong() const;
    bool passes() const {
        return !error && findings.empty() && violations.empty() && first_wrong() == nullptr;
    }
};

/// Marks answers against an exercise's rules and its model answer.
class ExerciseMarker {
public:
    struct Submission {
        const Chain& chain;
        std::string variant;  ///< empty for the first
    };
    enum class Timing { Measured, Skipped };

    /// It marks at several sizes, or only at `size`. Throws if the lesson itself has a mistake. The engine
    /// must outlive this.
    ExerciseMarker(Engine& engine, const Chain& lesson, std::optional<Size> size);

    /// A mistake in the answer goes into the result.
    ExerciseResult mark(const Submission& submission, Timing timing);

private:
    /// One picture to compare.
    struct Case {
        Size size;
        std::string setting, stage;
        std::optional<Image> expected;  ///< kept for the next answer
    };

    void require_fitting_answer();
    Size card_size(Size size) const;
    Request request_for(const Submission& submission, const Case& tested) const;
    void run_model(const Submission& submission, ExerciseResult& result);
    void try_other_order(const Submission& submission, ExerciseResult& result);
    void preflight_at_full_size(const Request& submitted, const std::string& setting) const;
    Difference compare(const Submission& submission, Case& tested) const;
    void time(const Submission& submission, ExerciseResult& result) const;

    Engine& engine_;
    const Exercise exercise_;
    const Chain answer_;
    std::optional<Size> size_;
    std::vector<Case> cases_;
    Plan answer_plan_;
    std::optional<Image> reordered_answer_;  // the model answer's picture on the modelled GPU
};

}  // namespace cleave
