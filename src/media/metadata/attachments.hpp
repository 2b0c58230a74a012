#pragma once

#include <array>

#include "media/decoded_image.hpp"

namespace cleave {

/// What a picture's file holds beside its pixels, before any of it is trusted.
struct Attachments {
    Metadata metadata;
    std::string profile;
    ColourSpace space;  ///< where there is no profile
    bool is_grey = false;
    bool is_upright = false;      ///< the pixels have been turned already, whatever the EXIF says
    std::array<double, 2> dpi{};  ///< across and down, as stored; 0 if only the EXIF might say

    void take_dots_per_metre(double across, double down);
};

/// Describes a reading that has its image, and turns it upright.
void attach(DecodedImage& reading, Attachments attachments);

Attachments psd_attachments(std::string_view file);
Attachments bmp_attachments(std::string_view file);

}  // namespace cleave
