#pragma once

#include <optional>
#include <vector>

#include "language/typed/module.hpp"

// These say whether the two ways of a branch only compute values, so that it is no more than a `select`.
namespace cleave::model {

/// Returns whether an expression may do more than read and compute. Any call of the user's functions may.
bool has_effects(const typed::Module& module, const typed::Expression& code);

/// Returns the places that a statement assigns to, if it has no other effect and no loop or jump. Those in
/// variables that it declares itself are left out.
std::optional<std::vector<const typed::Expression*>> only_assignments(const typed::Module& module,
                                                                      const typed::Statement& code);

}  // namespace cleave::model
