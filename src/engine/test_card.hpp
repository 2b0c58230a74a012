#pragma once

#include "engine/input.hpp"

namespace cleave {

/// A picture to learn on, the same every time: gradients, sharp shapes, fine rings, and edges that differ
/// from their neighbours, so that a wrong border shows.
Input test_card(Size size);

}  // namespace cleave
