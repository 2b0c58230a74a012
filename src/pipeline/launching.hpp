#pragma once

#include "pipeline/fields.hpp"
#include "pipeline/pass.hpp"

namespace cleave {

/// Adds what the keys work_size, group_size, buffers, clear, slices and in_place say about the pass.
/// A kernel's file and a chain's step take them alike.
void read_launching(const Fields& fields, const Pass& pass, Launching& launching);

}  // namespace cleave
