#pragma once

#include <string>

#include "catalogue/catalogue.hpp"

namespace cleave {

/// Opens a learner's chain. The marking report quotes the chain's files, so the chain may read only files in
/// or below its own folder, and those that the lesson's starter reads.
Chain open_answer(const std::string& file, const Chain& lesson, const Catalogue& catalogue);

}  // namespace cleave
