#include "media/lossy.hpp"

#include <stb_image_write.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "media/rows.hpp"

namespace cleave {
namespace {

void append(void* bytes, void* data, int count) {
    static_cast<std::string*>(bytes)->append(static_cast<char*>(data), count);
}

/// In an RGBE pixel whose largest channel is `value`.
float half_step(float value) {
    return value > 0 ? std::ldexp(1.0f, std::ilogb(value) - 8) : 0;
}

}  // namespace

std::string encode_jpeg(const Image& image) {
    constexpr int quality = 95, longest_side = 65500;  // libjpeg's limit, which most readers share
    const auto [width, height] = image.size;
    if (std::max(width, height) > longest_side)
        throw Error("a JPEG has at most {} pixels a side, and this is {}x{}", longest_side, width, height);
    Rows rows(image, 8, 3);
    std::vector<std::uint8_t> rgb(3 * image.size.area());
    for (int y = 0; y < height; ++y) std::copy_n(rows.row(y), 3 * width, &rgb[std::size_t{3} * width * y]);
    std::string bytes;
    stbi_write_jpg_to_func(append, &bytes, width, height, 3, rgb.data(), quality);
    return bytes;
}

std::string encode_hdr(const Image& image) {
    constexpr float brightest = 1e38f;
    std::vector<float> rgb(3 * image.size.area());
    for (std::size_t i = 0; i < image.size.area(); ++i) {
        const auto pixel = visible_pixel(image, i);
        float* out = &rgb[3 * i];
        for (int c = 0; c < 3; ++c)
            out[c] = std::clamp(pixel[c], 0.0f, brightest) * std::clamp(pixel[3], 0.0f, 1.0f);
        // The encoder rounds down; half a step more makes that rounding to nearest.
        const float largest = std::max({out[0], out[1], out[2]});
        const float nudge = half_step(largest + half_step(largest));  // it may round up to coarser steps
        for (int c = 0; c < 3; ++c) out[c] += nudge;
    }
    std::string bytes;
    stbi_write_hdr_to_func(append, &bytes, image.size.width, image.size.height, 3, rgb.data());
    return bytes;
}

}  // namespace cleave
