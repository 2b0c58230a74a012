#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/strings.hpp"

// An OpenEXR file is a bag of named channels, such as R, Z and diffuse.G. This makes pictures of them.
namespace cleave {

/// One of a file's parts, of which most files have one, with no name.
struct ExrPart {
    std::string name;
    Strings channels;
};

/// Channels of one part that make a picture.
struct ExrLayer {
    std::string name;  ///< as the user would give it
    int part = 0;
    /// One channel; grey and alpha; or red, green, blue and alpha, with an empty name for any that it lacks.
    Strings channels;
    bool is_light = true;  ///< and not depth, a matte or a direction
};

/// The layer or channel that the user named or numbered, or with no choice the file's main picture.
/// Throws an Error that lists what there is.
ExrLayer choose_exr_layer(const std::vector<ExrPart>& parts, std::string_view choice);

}  // namespace cleave
