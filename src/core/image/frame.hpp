#pragma once

#include <memory>
#include <span>

#include "core/image/image.hpp"

namespace cleave {

/// A frame as codecs have it: a plane of luma, two of chroma, and perhaps one of alpha.
struct Planes {
    enum class Model : std::uint8_t {
        Yuv420,  ///< chroma at half the width and half the height, rounded up
        Yuv422,  ///< chroma at half the width
        Yuv444,
        Rgb,   ///< green, blue and red
        Grey,  ///< luma alone
    };
    Model model = Model::Yuv420;
    int bits = 8;  ///< a sample of more than 8 is the low bits of a word
    bool has_alpha = false;
    bool is_interlaced = false;  ///< even and odd rows are two pictures, which share no chroma
    bool is_full_range = false;  ///< otherwise luma is 16..235, scaled to the bits
    /// Red's and blue's shares of luma: BT.709's unless set.
    float red_share = 0.2126f, blue_share = 0.0722f;
    /// Packing exactly undoes the interpolation of chroma in unpacking. That takes a sharper, slower filter.
    bool is_reversible = false;
    bool keeps_excess = false;  ///< colours beyond 0..1 are not clamped on the way in or out

    bool is_yuv() const { return model <= Model::Yuv444; }
    bool has_half_width() const { return model <= Model::Yuv422; }
    bool has_half_height() const { return model == Model::Yuv420; }

    std::size_t bytes(Size size) const {
        const Size chroma{has_half_width() ? (size.width + 1) / 2 : size.width,
                          has_half_height() ? (size.height + 1) / 2 : size.height};
        const std::size_t samples =
            size.area() * (has_alpha ? 2 : 1) + (model == Model::Grey ? 0 : 2 * chroma.area());
        return samples * (bits > 8 ? 2 : 1);
    }
};

/// How a frame's pixels lie in memory: row 0 first, with no padding.
struct Packing {
    enum class Samples : std::uint8_t {
        Float,
        Byte,    ///< 0..255 for 0..1
        Word,    ///< 0..65535
        Planar,  ///< as `planes` says
    };
    Samples samples = Samples::Float;
    int channels = 4;  ///< 1, or 4 for colour
    Planes planes;

    std::size_t bytes(Size size) const {
        if (samples == Samples::Planar) return planes.bytes(size);
        return size.area() * channels * (samples == Samples::Float ? 4 : samples == Samples::Word ? 2 : 1);
    }
};

/// One of a video's pictures, packed as its decoder or encoder has it, since the device converts faster than
/// the host. Copies share the pixels.
struct Frame {
    Size size;
    Packing packing;
    std::shared_ptr<void> pixels;

    /// With room for its pixels, which are not yet set.
    static Frame blank(Size size, Packing packing) {
        return {size, packing, std::shared_ptr<char[]>(new char[packing.bytes(size)])};
    }

    static Frame of(Image image) {
        const auto owner = std::make_shared<Image>(std::move(image));
        return {owner->size, {Packing::Samples::Float, owner->channels}, {owner, owner->values.data()}};
    }

    std::span<std::byte> bytes() const {
        return {static_cast<std::byte*>(pixels.get()), packing.bytes(size)};
    }
};

}  // namespace cleave
