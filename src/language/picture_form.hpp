#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "language/typed/types.hpp"

namespace cleave {

/// What one pixel means. Float4 and Rgba8 are colours. Float2, Float3 and Data4 are *data*: plain numbers,
/// none of which is alpha.
enum class Format { Float, Float4, Rgba8, Int, Uint, Float2, Float3, Data4 };

inline bool is_integer_format(Format format) {
    return format == Format::Int || format == Format::Uint;
}

inline bool is_data(Format format) {
    return format == Format::Float2 || format == Format::Float3 || format == Format::Data4;
}

inline bool is_colour(Format format) {
    return format == Format::Float4 || format == Format::Rgba8;
}

int channels_of(Format format);

/// Returns the format of floats that has that many channels.
Format float_format(int channels, bool as_data);

/// Returns the type that `Pixel` has in a stage whose first input has that format.
Format pixel_format(Format first_input);

/// Returns the format's type name in OpenCL C.
std::string type_name(Format format);

std::optional<Format> format_named(std::string_view type);

/// Describes the format for a message, such as "two channels of data".
std::string in_words(Format format);

/// Returns the size of the format's type in OpenCL C.
std::size_t pixel_bytes(Format format);

/// How many bits a buffer spends on each channel. Full is 32, or 8 in an Rgba8.
enum class Precision { Full, Half, Uint8, Uint16 };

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
        return storage == Storage::Packed && !packing && !is_integer_format(format) && !is_data(format);
    }
    bool operator==(const PictureForm&) const = default;
};

}  // namespace cleave
