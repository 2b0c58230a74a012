#pragma once

#include <optional>
#include <string>

#include "catalogue/catalogue.hpp"
#include "core/image/image.hpp"

// The field chain in plain double precision, written from its definition and sharing nothing with the
// kernels.
namespace cleave::reference {

struct Picture {
    Size size;
    int channels = 1;
    std::vector<double> values;

    Picture(Size picture_size, int channel_count);
    explicit Picture(const Image& image);

    /// Reads past an edge repeat the edge.
    double at(int x, int y, int channel = 0) const;
    double& put(int x, int y, int channel = 0);
};

/// The least and greatest right value of each pixel. They differ only right on a table's step.
struct Bounds {
    Picture low, high;
};

/// One channel, or colour weighted by alpha. Missing samples are left out.
Picture cubic(const Picture& in, Size size, double a);

Bounds colormap(const Picture& in, const ColourTable& table, Range limits);

/// The mean of the window from (x + left, y + up) to (x + right, y + down), with colour weighted by alpha.
Picture mean(const Picture& in, int left, int right, int up, int down);

/// `average` on an 8-bit result.
Picture mean_keeping_alpha(const Picture& in, int radius);

struct Field {
    Size size;
    double a = -0.5;
    const ColourTable* table = nullptr;
    Range limits;
    int radius = 1;
};

Bounds field(const Image& grid, const Field& settings);

/// The first pixel that is more than `tolerance` outside the bounds, with both values.
/// `border` pixels on each side are not looked at.
std::optional<std::string> first_wrong(const Image& actual, const Bounds& bounds, double tolerance,
                                       int border = 0);

/// Slow waves under strong noise, within 0..1: every table entry is used, and no two neighbours are alike.
Image rough_grid(Size size);

}  // namespace cleave::reference
