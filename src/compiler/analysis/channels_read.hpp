#pragma once

#include <bitset>
#include <vector>

#include "language/typed/module.hpp"

namespace cleave {

/// Some of a picture's channels.
using Channels = std::bitset<4>;

/// Returns, for each of the function's arguments that is an `Image`, the channels whose values it may use.
std::vector<Channels> channels_read(const typed::Module& module, std::size_t function);

}  // namespace cleave
