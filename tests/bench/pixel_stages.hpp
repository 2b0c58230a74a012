#pragma once

#include "chain/shape.hpp"

namespace cleave::bench {

/// Times users' pixel stages against other ways to write them. Prints the tables, or throws if a picture is
/// wrong.
void race_pixel_stages(Shape shape, int rounds);

}  // namespace cleave::bench
