#include "media/png.hpp"

#include <png.h>

#include <algorithm>
#include <cmath>
#include <csetjmp>
#include <new>
#include <span>

#include "core/error.hpp"

namespace cleave {
namespace {

bool has_nan(std::span<const float> values) {
    return std::any_of(values.begin(), values.end(), [](float value) { return std::isnan(value); });
}

/// An image's rows as PNG stores them, one at a time.
class Rows {
public:
    Rows(const Image& image, int depth)
        : image_(image),
          depth_(depth),
          adds_alpha_(image.channels == 1 && has_nan(image.values)),
          row_(static_cast<std::size_t>(image.size.width) * (adds_alpha_ ? 2 : image.channels) * depth / 8) {}

    int colour_type() const {
        if (image_.channels == 4) return PNG_COLOR_TYPE_RGBA;
        return adds_alpha_ ? PNG_COLOR_TYPE_GRAY_ALPHA : PNG_COLOR_TYPE_GRAY;
    }

    /// Valid until the next call.
    const png_byte* row(int y) {
        const std::size_t width = image_.size.width;
        const std::size_t channels = image_.channels;
        png_byte* out = row_.data();
        for (std::size_t x = 0; x < width; ++x) {
            const std::span pixel(&image_.values[(y * width + x) * channels], channels);
            const bool missing = has_nan(pixel);
            for (const float value : pixel) out = put(missing ? 0.0f : value, out);
            if (adds_alpha_) out = put(missing ? 0.0f : 1.0f, out);
        }
        return row_.data();
    }

private:
    png_byte* put(float value, png_byte* out) const {
        // In double the product is exact, so no value rounds the wrong way.
        const long level = std::lround(std::clamp<double>(value, 0, 1) * ((1 << depth_) - 1));
        if (depth_ == 16) *out++ = static_cast<png_byte>(level >> 8);
        *out++ = static_cast<png_byte>(level);
        return out;
    }

    const Image& image_;
    int depth_;
    bool adds_alpha_;
    std::vector<png_byte> row_;
};

/// Owns libpng's state. libpng reports failure by longjmp, which skips destructors, so everything that has
/// one lives here or in the caller.
class Encoder {
public:
    Encoder()
        : png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, give_up, nullptr)),
          info_(png_create_info_struct(png_)) {}
    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;
    ~Encoder() { png_destroy_write_struct(&png_, &info_); }

    /// Appends the file to `bytes`. With a valid size and depth, only a lack of memory makes it fail.
    bool encode(Size size, int depth, Rows& rows, std::string& bytes) {
        if (info_ == nullptr) return false;
        if (setjmp(png_jmpbuf(png_)) != 0) return false;
        png_set_write_fn(png_, &bytes, append, [](png_structp) {});
        png_set_user_limits(png_, max_side, max_side);
        png_set_compression_level(png_, 1);
        png_set_filter(png_, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
        png_set_IHDR(png_, info_, size.width, size.height, depth, rows.colour_type(), PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
        png_write_info(png_, info_);
        for (int y = 0; y < size.height; ++y) png_write_row(png_, rows.row(y));
        png_write_end(png_, nullptr);
        return true;
    }

private:
    static void give_up(png_structp png, png_const_charp /*message*/) { png_longjmp(png, 1); }

    static void append(png_structp png, png_bytep data, std::size_t count) {
        bool appended = true;
        try {
            static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(data), count);
        } catch (const std::bad_alloc&) {
            appended = false;
        }
        if (!appended) png_longjmp(png, 1);
    }

    png_structp png_;
    png_infop info_;
};

}  // namespace

std::string encode_png(const Image& image, int depth) {
    if (depth != 8 && depth != 16) throw Error("a PNG has a depth of 8 or 16 bits, not {}", depth);
    Rows rows(image, depth);
    std::string bytes;
    if (!Encoder().encode(image.size, depth, rows, bytes)) throw Error("there is not enough memory");
    return bytes;
}

}  // namespace cleave
