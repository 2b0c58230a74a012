#pragma once

#include "core/image/image.hpp"
#include "core/strings.hpp"

namespace cleave {

/// The place of the column or channel that the user named, or numbered from 1. A name wins over a number.
/// There is a name, perhaps empty, for each. Throws an Error that lists them.
std::size_t choose(const Strings& names, std::string_view choice, std::string_view what);

/// "2 (co2)", or just "2" where it has no name.
std::string numbered_name(const Strings& names, std::size_t place);

/// One of red, green, blue and alpha, by name or number. A grey image has only the one. The colour of a fully
/// transparent pixel is missing.
Image channel_of(const Image& image, std::string_view choice);

/// Whatever the alpha.
Image stored_channel(const Image& image, std::size_t channel);

}  // namespace cleave
