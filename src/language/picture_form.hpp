#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "language/typed/types.hpp"

namespace cleave {

/// The type of one pixel. Only plain kernels see Int and Uint; the rest of a chain sees those as floats.
enum class Format { Float, Float4, Rgba8, Int, Uint };

inline bool is_integer_format(Format format) {
    return format == Format::Int || format == Format::Uint;
}

/// Returns the format's type name in OpenCL C.
std::string type_name(Format format);
/// Returns the format that has that type name, unless it is an integer format.
std::optional<Format> format_named(std::string_view type);
std::size_t pixel_bytes(Format format);

/// How pixels are laid out on the device.
enum class Storage {
    Padded,  ///< a buffer with padded rows, so that vector code needs no special case at a row's end
    Packed,  ///< a buffer with no padding, which is what plain kernels expect
    Image,
};

/// Describes pixels in a form that only a plain kernel uses, such as three bytes in the order blue, green,
/// red.
struct PackedPixel {
    static constexpr int member_count = 3;
    typed::Scalar scalar = typed::Scalar::Uchar;
    /// One letter for each number of a pixel: r, g, b or a; y for grey; or x for a number that is unused.
    std::string channels;
    double white = 255;  ///< the number that stands for 1

    std::size_t bytes() const { return bytes_of(scalar) * channels.size(); }
    bool operator==(const PackedPixel&) const = default;
};

/// The form in which a plain kernel takes a picture.
struct PictureForm {
    Format format = Format::Float;
    Storage storage = Storage::Packed;
    std::optional<PackedPixel> packing;  ///< if set, the pixels are converted from or to `format`

    /// Returns whether the pixels are floats in a buffer, just as the rest of a chain has them.
    bool is_float_buffer() const {
        return storage == Storage::Packed && !packing && !is_integer_format(format);
    }
    bool operator==(const PictureForm&) const = default;
};

}  // namespace cleave
