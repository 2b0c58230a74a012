#pragma once

#include "language/pass.hpp"
#include "language/toml/toml_fields.hpp"

namespace cleave {

/// Reads the keys work_size, work_offset, group_size, buffers, clear, slices, in_place and planes into
/// `launch_settings`. The keys mean the same in a kernel's file as in a chain's [[stage]] table.
void read_launch_settings(const TomlFields& fields, const Pass& pass, LaunchSettings& launch_settings);

}  // namespace cleave
