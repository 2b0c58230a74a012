#pragma once

#include <string>

#include "catalogue/catalogue.hpp"

// Users have tunings on disk under these keys, so they must stay the same in every release. tests/released
// checks that.
namespace cleave {

/// Returns the key of a chain's tuning. It covers the chain's stages, the tokens of the user's code, and the
/// values that decide how far each stage reads. A stage that an input may replace is left out, so that the
/// same tuning applies with and without that input.
Strings tuning_key(const Chain& chain, const Catalogue& catalogue);

/// Returns the name of the file that holds the tuning.
std::string tuning_file_name(const std::string& device, const std::string& driver, const Strings& key);

}  // namespace cleave
