#pragma once

#include <memory>
#include <span>

#include "core/image.hpp"

namespace cleave {

/// How a frame's pixels lie in memory: row 0 first, with no padding.
struct Packing {
    enum class Samples : std::uint8_t {
        Float,
        Byte,    ///< 0..255 for 0..1
        Word,    ///< 0..65535
        Yuv420,  ///< bytes of luma, then of blue and of red chroma at half the size, rounded up
    };
    Samples samples = Samples::Float;
    int channels = 4;  ///< 1, or 4 for colour

    /// For YUV, red's and blue's shares of luma: BT.709's unless set.
    float red_share = 0.2126f, blue_share = 0.0722f;
    bool is_full_range = false;  ///< otherwise luma is 16..235

    std::size_t bytes(Size size) const {
        if (samples == Samples::Yuv420)
            return size.area() + 2 * Size{(size.width + 1) / 2, (size.height + 1) / 2}.area();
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
