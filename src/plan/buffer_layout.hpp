#pragma once

#include <array>

#include "core/image/image.hpp"
#include "language/picture_form.hpp"

namespace cleave {

/// The size, format and storage of a picture in device memory.
struct BufferLayout {
    static constexpr int member_count = 6;
    Size size;
    Format format = Format::Float;
    Storage storage = Storage::Padded;
    std::optional<PackedPixel> packing;  ///< set if only a plain kernel and a conversion can use the pixels
    Precision precision = Precision::Full;
    int planes = 0;  ///< if not 0, the buffer is planar and has only that many channels; a missing alpha is 1

    static BufferLayout of(Size size, const PictureForm& form) {
        return {size, form.format, form.storage, form.packing};
    }

    /// Returns whether each row holds all of its first channel, then all of its second, and so on. Vector
    /// code then loads a channel of sixteen pixels in one step.
    bool is_planar() const {
        return storage == Storage::Padded && (planes > 0 || is_data(format) || precision != Precision::Full);
    }
    int held_channels() const { return planes > 0 ? planes : channels_of(format); }
    std::size_t bytes_per_pixel() const {
        if (!is_planar()) return packing ? packing->bytes() : pixel_bytes(format);
        const std::size_t each = precision == Precision::Full ? 4 : precision == Precision::Uint8 ? 1 : 2;
        return each * held_channels();
    }
    /// Returns the number of pixels from the start of one row to the start of the next.
    int pitch() const { return storage == Storage::Padded ? (size.width + 31) / 32 * 32 : size.width; }

    /// Returns how many numbers lie between neighbouring rows, pixels and channels.
    std::array<int, 3> steps() const {
        const int channels = held_channels();
        return {pitch() * channels, is_planar() ? 1 : channels, is_planar() ? pitch() : 1};
    }

    /// Returns the size of the allocation. A padded buffer also has spare pixels after its last row, so that
    /// a vector load may run past the end.
    std::size_t bytes() const {
        const std::size_t pixels =
            static_cast<std::size_t>(pitch()) * size.height + (storage == Storage::Padded ? 64 : 0);
        return (pixels * bytes_per_pixel() + 3) / 4 * 4;  // buffers are cleared a word at a time
    }

    bool operator==(const BufferLayout&) const = default;
};

}  // namespace cleave
