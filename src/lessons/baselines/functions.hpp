#pragma once

#include <cstddef>

#include "core/host_function.hpp"

// These are the C++ baselines that the lessons race their kernels against. Each computes the same as its
// kernel in assets/lessons from one colour picture, and throws Error for any other call. The lessons quote
// them, so some lines are kept short.
namespace cleave::host {

/// Darkens the picture towards its corners by `strength`, on one thread.
void vignette(const Call& call);

/// Computes the mean of a square of `radius` for the border's pixels only, laid out as `strips` in
/// borders.cl.
void border_strips(const Call& call);

/// Raises the contrast in `steps` small steps, on one thread.
void contrast(const Call& call);

/// Computes the mean of a disc of `radius`, on one thread and with a clamp at each read.
void disc_naive(const Call& call);

/// Computes the same mean as disc_naive, but on every core, with vectors, and with clamps only at the border.
void disc_tuned(const Call& call);

constexpr std::ptrdiff_t rgba = 4;  ///< floats in a colour pixel

inline float* pixel(const Picture& picture, int x, int y) {
    return picture.values + (static_cast<std::ptrdiff_t>(y) * picture.width + x) * rgba;
}

/// Returns the first input. Throws unless both it and the output are in colour.
const Picture& colour_input(const Call& call);

/// Returns the first input as colour_input does, and also throws unless it has the output's size.
const Picture& matching_input(const Call& call);

/// Returns a parameter's value. Throws unless it is a whole number from `least` to `most`.
int whole_number(const Call& call, std::string_view name, int least, int most);

}  // namespace cleave::host
