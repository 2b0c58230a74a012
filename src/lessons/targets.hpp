#pragma once

#include "lessons/exercise.hpp"
#include "model/report.hpp"

namespace cleave {

/// What the modelled GPU counts in an answer's own launches. The first three are those of its worst kernel.
struct AnswerCounts {
    double active_lanes = 1, coalescing = 1;
    int bank_conflicts = 1;
    double accesses_per_pixel = 0, operations_per_pixel = 0, items_per_pixel = 0;
};

/// `pixels` is the area of the answer's input.
AnswerCounts counts_of_answer(const model::Report& report, std::size_t pixels);

/// Returns a sentence for each target that an answer misses. `all` has the counts of the report.
Strings missed_targets(const Exercise::Targets& targets, const model::Report& report,
                       const AnswerCounts& all);

}  // namespace cleave
