#pragma once

#include "chain/chain.hpp"

// Users have tunings on disk under these keys, so they must stay the same in every release. tests/released
// checks that.
namespace cleave {

/// Describes what a tuning holds good for: the chain's stages, the tokens of a user's code, and the values
/// that decide how far each stage reads. A stage that an input may replace is left out, so that one tuning
/// serves with the input and without.
Strings tuning_key(const Chain& chain);

/// Returns the name of the file that holds the tuning.
std::string tuning_file_name(const std::string& device, const std::string& driver, const Strings& key);

}  // namespace cleave
