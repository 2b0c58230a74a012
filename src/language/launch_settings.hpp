#pragma once

#include "language/pass.hpp"
#include "language/toml/toml_fields.hpp"

namespace cleave {

/// Adds what the keys work_size, group_size, buffers, clear, slices and in_place say about the pass.
/// A kernel's file and a chain's step take them alike.
void read_launch_settings(const TomlFields& fields, const Pass& pass, LaunchSettings& launch_settings);

}  // namespace cleave
