#pragma once

#include <cstddef>

#include "core/host_function.hpp"

// The functions in the registry. Each computes what its kernel in assets/lessons does, from one colour
// picture, and throws Error for any other call. The lessons quote them, so some lines are kept short.
namespace cleave::host {

/// Darkens towards the corners by `strength`. One thread.
void vignette(const Call& call);

/// The mean of a square of `radius`, for the border's pixels alone, laid out as `strips` in borders.cl.
void border_strips(const Call& call);

/// Raises the contrast in `steps` small steps. One thread.
void contrast(const Call& call);

/// The mean of a disc of `radius`: one thread, and a clamp at each read.
void disc_naive(const Call& call);

/// The same sums on every core, in vectors, with clamps only at the border.
void disc_tuned(const Call& call);

constexpr std::ptrdiff_t rgba = 4;  ///< floats in a colour pixel

inline float* pixel(const Picture& picture, int x, int y) {
    return picture.values + (static_cast<std::ptrdiff_t>(y) * picture.width + x) * rgba;
}

/// The first input, once it and the output are known to be colour.
const Picture& colour_input(const Call& call);

/// As colour_input, and of the output's size.
const Picture& matching_input(const Call& call);

/// A parameter that must be a whole number from `least` to `most`.
int whole_number(const Call& call, std::string_view name, int least, int most);

}  // namespace cleave::host
