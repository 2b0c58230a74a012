#pragma once

#include "catalogue/catalogue.hpp"

namespace cleave {

/// A learner's chain. Marks quote its files, so it may read only those in its own folder or below, and those
/// that the lesson's starter reads.
Chain open_answer(const std::string& file, const Chain& lesson, const Catalogue& catalogue);

}  // namespace cleave
