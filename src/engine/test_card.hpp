#pragma once

#include "engine/input.hpp"

namespace cleave {

/// Returns the picture that lessons work on, which is the same every time. It has gradients, sharp shapes and
/// fine rings. Its outermost pixels differ from their neighbours, so that mistakes at the border show.
Input test_card(Size size);

}  // namespace cleave
