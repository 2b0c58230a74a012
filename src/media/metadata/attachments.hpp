#pragma once

#include <array>

#include "media/decoded_image.hpp"

namespace cleave {

/// The metadata and colour information found in a picture file, before any of it has been validated.
struct Attachments {
    Metadata metadata;
    std::string profile;
    ColourSpace space;  ///< Used only if there is no profile.
    bool is_grey = false;
    bool is_upright = false;  ///< True if the pixels are already rotated, so the EXIF orientation is ignored.
    /// Horizontal and vertical, before rotation. If 0, the EXIF values are used.
    std::array<double, 2> dpi{};

    void take_dots_per_metre(double across, double down);
};

/// Fills in the description of a decoded image, and turns the image upright. Set the image before calling
/// this.
void attach(DecodedImage& decoded, Attachments attachments);

Attachments psd_attachments(std::string_view file);
Attachments bmp_attachments(std::string_view file);

}  // namespace cleave
