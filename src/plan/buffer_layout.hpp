#pragma once

#include "core/image/image.hpp"
#include "language/pass.hpp"

namespace cleave {

/// The size, format and storage of a picture in device memory.
struct BufferLayout {
    static constexpr int member_count = 3;
    Size size;
    Format format = Format::Float;
    Storage storage = Storage::Padded;

    /// Returns the number of pixels from the start of one row to the start of the next.
    int pitch() const { return storage == Storage::Padded ? (size.width + 31) / 32 * 32 : size.width; }

    /// Returns the size of the allocation. A padded buffer also has spare pixels after its last row, so that
    /// a vector load may run past the end.
    std::size_t bytes() const {
        return (static_cast<std::size_t>(pitch()) * size.height + (storage == Storage::Padded ? 64 : 0)) *
               pixel_bytes(format);
    }

    bool operator==(const BufferLayout&) const = default;
};

}  // namespace cleave
