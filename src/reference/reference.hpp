// Declares a reference version of the `field` pipeline, which the kernels are checked against. It is written
// from the stages' definitions in double precision, and shares no code with the kernels.

#pragma once

#include <optional>
#include <string>

#include "catalogue/catalogue.hpp"
#include "core/image/image.hpp"

namespace cleave::reference {

/// A Picture is an image in double precision, with its channels interleaved.
struct Picture {
    Size size;
    int channels = 1;
    std::vector<double> values;

    Picture(Size picture_size, int channel_count);
    explicit Picture(const Image& image);

    /// Returns one value. Coordinates beyond an edge are clamped to that edge.
    double at(int x, int y, int channel = 0) const;
    double& put(int x, int y, int channel = 0);
};

/// Bounds holds the least and the greatest correct value of each pixel. The two differ only where a value
/// lies on the boundary between two entries of the colour table.
struct Bounds {
    Picture low, high;
};

/// Resizes a picture with Keys' cubic. Colour is weighted by alpha, and missing samples are left out.
Picture cubic(const Picture& in, Size size, double a);

Bounds colormap(const Picture& in, const ColourTable& table, Range limits);

/// Averages the window from (x + left, y + up) to (x + right, y + down), with colour weighted by alpha.
Picture mean(const Picture& in, int left, int right, int up, int down);

/// Does what the `average` stage does to an 8-bit input: it blurs the colour, and each pixel keeps its alpha.
Picture mean_keeping_alpha(const Picture& in, int radius);

/// Field holds the output size and the parameters of the `field` pipeline.
struct Field {
    Size size;
    double a = -0.5;
    const ColourTable* table = nullptr;
    Range limits;
    int radius = 1;
};

Bounds field(const Image& grid, const Field& settings);

/// Describes the first pixel that is more than `tolerance` outside the bounds, with its actual and expected
/// values. Returns nothing if all pixels pass. It ignores `border` pixels on each side.
std::optional<std::string> first_wrong(const Image& actual, const Bounds& bounds, double tolerance,
                                       int border = 0);

/// Makes a test grid of slow waves plus strong noise, with values from 0 to 1. The grid uses every entry of a
/// colour table, and no two neighbouring values are alike.
Image rough_grid(Size size);

}  // namespace cleave::reference
