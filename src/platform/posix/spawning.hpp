#pragma once

#include <array>

#include "platform/descriptor.hpp"

// The parts of starting a child process that differ between Linux and macOS.
namespace cleave {

/// Returns two connected sockets. Both descriptors are negative on failure.
std::array<Descriptor, 2> socket_pair();

/// Returns the posix_spawn flags that keep a child from inheriting descriptors that it was not given.
int spawn_flags();

}  // namespace cleave
