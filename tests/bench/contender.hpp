#pragma once

#include <functional>
#include <string>

#include "catalogue/catalogue.hpp"
#include "core/image/image.hpp"

namespace cleave::bench {

struct Task {
    Size grid, size;
    bool operator==(const Task&) const = default;
};
inline constexpr Task headline{{480, 270}, {1920, 1080}};

/// One way of computing the field chain, with limits 0 and 1 and a radius of 1.
struct Contender {
    std::string name;
    std::function<void()> frame;     ///< returns when the picture is complete
    std::function<Image()> picture;  ///< of the last frame
    double a = -0.5;                 ///< the cubic that it uses
    int border = 0;                  ///< pixels at the edge that it defines differently
};

/// Each peer runs the headline task in several forms, and is judged by its fastest.
std::vector<Contender> halide_contenders(const Image& grid, const ColourTable& table);
std::vector<Contender> opencv_contenders(const Image& grid, const ColourTable& table, int threads);

}  // namespace cleave::bench
