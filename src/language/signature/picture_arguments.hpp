#pragma once

#include "language/signature/signature.hpp"

namespace cleave {

/// Returns the node that a key such as `layout` gives for one argument. The key may hold a table with a value
/// for each argument, or one value for all of them. Returns null if it has none for this argument.
const toml::node* value_for(const toml::node* key, std::string_view argument);

/// Returns whether the type of the pass's argument at that index could hold pixels.
bool can_hold_pixels(const Pass& pass, std::size_t argument);

/// Returns the form of the picture that a plain kernel's argument holds. If that is open to doubt, this
/// throws an error that shows the line to add.
PictureForm form_of(const Pass& pass, std::size_t argument, const SignatureKeys& keys);

std::int64_t bytes_per_pixel(const PictureForm& form);

/// Returns the size of what an argument points to.
std::size_t element_bytes(const Pass& pass, std::size_t argument);

}  // namespace cleave
