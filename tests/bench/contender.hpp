#pragma once

#include <functional>
#include <string>

#include "catalogue/catalogue.hpp"
#include "core/image/image.hpp"

namespace cleave::bench {

/// A Task gives the sizes of the field chain's input grid and of its result.
struct Task {
    Size grid, size;
    bool operator==(const Task&) const = default;
};
inline constexpr Task headline{{480, 270}, {1920, 1080}};

/// A Contender is one implementation of the work being timed. For the field chain, it uses limits of 0 and 1
/// and a radius of 1.
struct Contender {
    std::string name;
    std::function<void()> frame;     ///< This computes a frame, and returns when the picture is complete.
    std::function<Image()> picture;  ///< This returns the last frame's picture.
    double a = -0.5;                 ///< This is the parameter of the cubic that it uses.
    int border = 0;                  ///< It defines this many pixels at the edge differently.
};

/// Each function returns several implementations of the headline task. A peer is judged by its fastest one.
std::vector<Contender> halide_contenders(const Image& grid, const ColourTable& table);
std::vector<Contender> opencv_contenders(const Image& grid, const ColourTable& table, int threads);

}  // namespace cleave::bench
