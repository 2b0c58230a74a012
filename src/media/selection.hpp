#pragma once

#include "core/image/image.hpp"
#include "core/strings.hpp"

namespace cleave {

/// Returns the index of the column or channel that the user chose, by name or by a number from 1. A name wins
/// over a number. `names` has one entry, possibly empty, for each. Throws an Error that lists them if none
/// matches.
std::size_t index_of_choice(const Strings& names, std::string_view choice, std::string_view what);

/// Returns a label such as "2 (co2)", or just "2" if that entry has no name.
std::string number_and_name(const Strings& names, std::size_t place);

/// Returns the red, green, blue or alpha channel, chosen by name or number. A grey image has only "grey". The
/// colour of a fully transparent pixel becomes NaN.
Image channel_of(const Image& image, std::string_view choice);

/// Returns one channel as it is stored, even where pixels are transparent.
Image stored_channel(const Image& image, std::size_t channel);

}  // namespace cleave
