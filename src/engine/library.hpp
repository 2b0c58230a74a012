#pragma once

#include "pipeline/catalogue.hpp"

namespace cleave {

/// The catalogue of the files built into the program, which reads users' files from disk.
Catalogue load_catalogue();

}  // namespace cleave
