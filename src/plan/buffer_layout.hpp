#pragma once

#include "core/image/image.hpp"
#include "language/pass.hpp"

namespace cleave {

/// Pixels in device memory.
struct BufferLayout {
    static constexpr int member_count = 3;
    Size size;
    Format format = Format::Float;
    Storage storage = Storage::Padded;

    /// Pixels from one row to the next.
    int pitch() const { return storage == Storage::Padded ? (size.width + 31) / 32 * 32 : size.width; }

    /// Padded buffers have slack after the last row too, so that a vector load may run past it.
    std::size_t bytes() const {
        return (static_cast<std::size_t>(pitch()) * size.height + (storage == Storage::Padded ? 64 : 0)) *
               pixel_bytes(format);
    }

    bool operator==(const BufferLayout&) const = default;
};

}  // namespace cleave
