#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compiler/graph/units.hpp"
#include "core/image/image.hpp"

namespace cleave {

/// A PixelPosition counts pixels from the top left of a picture.
struct PixelPosition {
    int x = 0, y = 0;
    bool operator==(const PixelPosition&) const = default;
};

/// A PicturePoint is given in fractions of a picture's sides, so it stays in place if the picture is resized.
struct PicturePoint {
    double x = 0.5, y = 0.5;
    bool operator==(const PicturePoint&) const = default;

    static PicturePoint centre_of(PixelPosition pixel, Size picture);
    /// Returns the pixel that the point is in, or the nearest one if it is outside the picture.
    PixelPosition pixel_in(Size picture) const;
};

/// A PictureLine joins two points of a picture.
struct PictureLine {
    PicturePoint from{0, 0.5}, to{1, 0.5};
    bool operator==(const PictureLine&) const = default;
};

/// A LineProfile holds the values of the pixels along a line. None of them is interpolated.
struct LineProfile {
    PictureLine line;
    Size picture;
    std::vector<PixelPosition> pixels;
    std::vector<std::vector<double>>
        channels;  ///< each has a value for every pixel, in the units of the input's file
    bool is_colour = false, is_integer = false;
    int stride = 1;  ///< more than 1 if the line is so long that pixels are skipped

    std::string channel_name(std::size_t channel) const;
    /// Returns a value as the shortest text that gives it back exactly.
    std::string value_text(std::size_t channel, std::size_t index) const;
    /// Returns a table with a heading, and a row for each pixel.
    std::string csv() const;
};

/// Reads the pixels along a line. `read` returns the stored values in a part of the picture.
LineProfile profile_of(const PictureLine& line, Size picture, const Units& units,
                       const std::function<Image(Rect)>& read);

}  // namespace cleave
