#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/image/image.hpp"

namespace cleave {

/// The planar layout that codecs use: one plane of luma, two of chroma, and optionally one of alpha.
struct Planes {
    enum class Model : std::uint8_t {
        Yuv420,  ///< chroma at half the width and half the height, rounded up
        Yuv422,  ///< chroma at half the width
        Yuv444,
        Rgb,   ///< green, blue and red
        Grey,  ///< luma alone
    };
    Model model = Model::Yuv420;
    int bits = 8;  ///< a sample of more than 8 bits fills the low bits of a 16-bit word
    bool has_alpha = false;
    bool is_interlaced = false;  ///< even and odd rows are separate fields, each with its own chroma
    bool is_full_range = false;  ///< if false, luma runs from 16 to 235, scaled to the bit depth
    /// The weights of red and blue in luma. The defaults are those of BT.709.
    float red_share = 0.2126f, blue_share = 0.0722f;
    /// Whether packing must exactly undo the chroma interpolation of unpacking. That needs a sharper, slower
    /// filter.
    bool is_reversible = false;
    bool keeps_excess = false;  ///< colours outside 0..1 are not clamped by packing or unpacking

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

/// The layout of a frame's pixels in memory. Row 0 comes first, and there is no padding.
struct Packing {
    enum class Samples : std::uint8_t {
        Float,
        Byte,    ///< 0..255 stands for 0..1
        Word,    ///< 0..65535 stands for 0..1
        Planar,  ///< described by `planes`
    };
    Samples samples = Samples::Float;
    int channels = 4;  ///< 1, or 4 for colour; data has 2, 3 or 4
    Planes planes;
    bool is_data = false;  ///< see Image::is_data

    std::size_t bytes(Size size) const {
        if (samples == Samples::Planar) return planes.bytes(size);
        return size.area() * channels * (samples == Samples::Float ? 4 : samples == Samples::Word ? 2 : 1);
    }
};

/// One picture of a video. It stays in its decoder's or encoder's layout, because the device converts pixels
/// faster than the host. Copies share the pixels.
struct Frame {
    Size size;
    Packing packing;
    std::shared_ptr<void> pixels;

    /// Returns a frame whose pixels are allocated but not initialised.
    static Frame blank(Size size, Packing packing) {
        return {size, packing, std::shared_ptr<char[]>(new char[packing.bytes(size)])};
    }

    /// Returns a frame of floats that takes over the image's pixels.
    static Frame of(Image image) {
        const auto owner = std::make_shared<Image>(std::move(image));
        return {owner->size,
                {Packing::Samples::Float, owner->channels, {}, owner->is_data},
                {owner, owner->values.data()}};
    }

    std::span<std::byte> bytes() const {
        return {static_cast<std::byte*>(pixels.get()), packing.bytes(size)};
    }
};

}  // namespace cleave
