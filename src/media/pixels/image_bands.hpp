#pragma once

#include <functional>

#include "core/image/image.hpp"

namespace cleave {

/// A picture that an encoder gets one band of rows at a time, from the top down. Only colour has several.
struct ImageBands {
    /// Makes a whole image the only band. It must outlive this object.
    ImageBands(const Image& whole) : first(whole), size(whole.size) {}
    ImageBands(const Image& top, int height, std::function<Image()> later)
        : first(top), size{top.size.width, height}, next(std::move(later)) {}

    const Image& first;
    Size size;  ///< of the whole picture
    std::function<Image()> next;
};

}  // namespace cleave
