#pragma once

#include "bench/contender.hpp"
#include "plan/plan.hpp"

namespace cleave::bench {

/// A stage of the library with its settings, and OpenCV's way to the same picture.
struct FilterPeer {
    std::string stage;
    Strings settings;
    Contender opencv;
};

std::vector<FilterPeer> opencv_filters(const Image& picture, int threads);

/// Times the library beside OpenCV, and users' pixel stages beside other ways to write them. Prints the
/// tables, or throws if a picture is wrong.
void race_filters(Shape shape, int rounds);

}  // namespace cleave::bench
