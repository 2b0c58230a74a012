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
};

/// The channels of one part that together make a picture.
struct ExrLayer {
    std::string name;  ///< The name that --channel accepts.
    int part = 0;
    /// One channel, or grey and alpha, or red, green, blue and alpha. A missing channel has an empty name.
    Strings channels;
    bool is_light = true;  ///< False for data such as depth, a matte or a direction.
};

/// Returns the layer or channel that the user chose by name or number, or the main picture if `choice` is
/// empty. Throws an Error that lists the choices if none matches.
ExrLayer choose_exr_layer(const std::vector<ExrPart>& parts, std::string_view choice);

}  // namespace cleave
