#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/strings.hpp"

// An OpenEXR file is a flat list of named channels, such as R, Z and diffuse.G. This groups them into
// pictures.
namespace cleave {

/// One part of an OpenEXR file. Most files have a single unnamed part.
struct ExrPart {
    std::string name;
    Strings channels;
    bool is_marked_as_numbers = false;  ///< See mark_exr_as_numbers.
};

/// The channels of one part that together make a picture.
struct ExrLayer {
    std::string name;  ///< The name that --channel accepts.
    int part = 0;
    /// One channel, or grey and alpha, or red, green, blue and alpha. A missing channel has an empty name.
    /// Data has two to four channels, and none is missing.
    Strings channels;
    bool is_light = true;  ///< False for numbers such as depth, a matte or a direction.
    bool is_data = false;  ///< See Image::is_data.
};

/// Returns the layer or channel that the user chose by name or number, or the main picture if `choice` is
/// empty. Throws an Error that lists the choices if none matches. `as_data` is as for decode_exr.
ExrLayer choose_exr_layer(const std::vector<ExrPart>& parts, std::string_view choice, bool as_data = false);

}  // namespace cleave
