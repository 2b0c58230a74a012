#pragma once

#include "catalogue/catalogue.hpp"
#include "lessons/exercise.hpp"
#include "plan/plan.hpp"

// These are an exercise's rules on the form of an answer. Each function returns a sentence for each broken
// rule.
namespace cleave {

/// Returns the number of launches, without those that the engine adds to convert a picture.
int own_launches(const Plan& plan);

/// `model` is the plan of the model answer.
Strings launch_violations(const Plan& plan, const Exercise& exercise, const Plan& model);
Strings word_violations(const Chain& chain, const Exercise& exercise, const Catalogue& catalogue);

/// Finds what would meet an exercise's targets without the learner's own work, or hide accesses from them.
Strings measuring_violations(const Chain& chain, const Exercise& exercise, const Chain& model);

bool has_stage(const Plan& plan, const std::string& stage);

}  // namespace cleave
