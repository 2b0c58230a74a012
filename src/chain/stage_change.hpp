#pragma once

#include <memory>
#include <optional>

#include "chain/chain.hpp"

// Carries what a chain says about a stage over to another version of that stage.
namespace cleave {

/// Returns the nearest value that the parameter allows, since the parameter may have changed. Returns nothing
/// if the parameter now takes another kind of value.
std::optional<Value> nearest_allowed(Value value, const Parameter& parameter);

/// Returns a copy of `use` that runs `stage`, with that stage's default values and inputs.
StageUse with_stage(const StageUse& use, std::shared_ptr<const Stage> stage);

/// Makes every stage that comes from the file `from` come from the file `to`. Values and inputs are kept.
void use_file(Chain& chain, const std::string& from, const std::string& to, const FindStage& find_stage);

}  // namespace cleave
