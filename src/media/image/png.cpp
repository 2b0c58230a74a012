#include "media/image/png.hpp"

#include <png.h>

#include <array>
#include <bit>
#include <csetjmp>
#include <new>

#include "core/error.hpp"
#include "media/colour/profile.hpp"
#include "media/image/png_chunks.hpp"
#include "media/pixels/row_encoder.hpp"

namespace cleave {
namespace {

constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                  PNG_COLOR_TYPE_RGBA};

/// Owns libpng's state. libpng reports failure with longjmp, which skips destructors, so every object that
/// has a destructor lives here or in the caller.
class PngEncoder {
public:
    PngEncoder()
        : png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, on_error, nullptr)),
          info_(png_create_info_struct(png_)) {}
    PngEncoder(const PngEncoder&) = delete;
    PngEncoder& operator=(const PngEncoder&) = delete;
    ~PngEncoder() { png_destroy_write_struct(&png_, &info_); }

    /// Appends the file to `bytes`. Given a valid size and depth, it returns false only when memory runs out.
    bool encode(Size size, int depth, RowEncoder& rows, const std::vector<PngChunk>& chunks,
                std::string& bytes) {
        if (info_ == nullptr) return false;
        if (setjmp(png_jmpbuf(png_)) != 0) return false;
        png_set_write_fn(png_, &bytes, append, [](png_structp) {});
        png_set_user_limits(png_, max_side, max_side);
        png_set_compression_level(png_, 1);
        png_set_filter(png_, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
        png_set_IHDR(png_, info_, size.width, size.height, depth, colour_types.at(rows.channels() - 1),
                     PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
        png_write_info(png_, info_);
        for (const auto& [name, data] : chunks)
            png_write_chunk(png_, reinterpret_cast<png_const_bytep>(name),
                            reinterpret_cast<png_const_bytep>(data.data()), data.size());
        if (std::endian::native == std::endian::little) png_set_swap(png_);
        for (int y = 0; y < size.height; ++y) png_write_row(png_, rows.row(y));
        png_write_end(png_, nullptr);
        return true;
    }

private:
    static void on_error(png_structp png, png_const_charp /*message*/) { png_longjmp(png, 1); }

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

std::string encode_png(const ImageBands& image, const Encoding& encoding) {
    const int depth = encoding.depth;
    if (depth != 8 && depth != 16) throw Error("a PNG has a depth of 8 or 16 bits, not {}", depth);
    RowEncoder rows(image, depth, image.first.channels == 4 ? 4 : is_opaque(image.first) ? 1 : 2);
    const ColourSpace& space = encoding.description.colour;
    const auto chunks =
        png_chunks(kept_metadata(encoding, image.size), profile_for(space, image.first.channels == 1));
    std::string bytes;
    if (!PngEncoder().encode(image.size, depth, rows, chunks, bytes))
        throw Error("there is not enough memory");
    return bytes;
}

}  // namespace cleave
