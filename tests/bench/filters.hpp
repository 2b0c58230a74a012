#pragma once

#include "bench/contender.hpp"
#include "chain/shape.hpp"

namespace cleave::bench {

/// A FilterPeer pairs a built-in stage and its settings with OpenCV's way to compute the same picture.
struct FilterPeer {
    std::string stage;
    Strings settings;
    Contender opencv;
};

std::vector<FilterPeer> opencv_filters(const Image& picture, int threads);

/// Times the built-in stages against OpenCV, and users' pixel stages against other ways to write them. Prints
/// the tables, or throws if a picture is wrong.
void race_filters(Shape shape, int rounds);

}  // namespace cleave::bench
