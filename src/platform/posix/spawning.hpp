#pragma once

#include <array>

#include "platform/descriptor.hpp"

// Where Linux and macOS differ in starting a child.
namespace cleave {

/// Two connected sockets, which are negative on failure.
std::array<Descriptor, 2> socket_pair();

/// Flags for posix_spawn that keep a child from inheriting more than it is given.
int spawn_flags();

}  // namespace cleave
