#include "media/tiff/tiff_page.hpp"

#include <memory>

#include "media/colour/cmyk_and_lab.hpp"
#include "media/decoding.hpp"
#include "media/pixels/element_type.hpp"
#include "media/tiff/tiff_metadata.hpp"

namespace cleave {
namespace {

/// Describes the number, type and meaning of the samples in each pixel.
struct Samples {
    explicit Samples(const TiffHandle& tiff)
        : count(tiff.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
          bits(tiff.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
          photometric(tiff.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)) {
        if ((photometric == PHOTOMETRIC_RGB || is_lab()) && count >= 3) colours = 3;
        if (photometric == PHOTOMETRIC_SEPARATED) {
            if (count < 4 || tiff.tag<std::uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) != INKSET_CMYK)
                throw Error("its inks are not cyan, magenta, yellow and black; save it as CMYK or RGB");
            colours = 4;
        }
        const auto format = tiff.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
        if (format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP)
            throw Error("it holds complex numbers; save their real part or magnitude instead");
        kind = format == SAMPLEFORMAT_IEEEFP ? 'f' : format == SAMPLEFORMAT_INT && !is_lab() ? 'i' : 'u';
        std::uint16_t extra_count = 0;
        const std::uint16_t* extras = nullptr;
        TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
        if (extra_count > 0 && count > colours) first_extra = extras[0];
    }

    bool is_grey_or_rgb() const { return photometric <= PHOTOMETRIC_RGB; }
    bool is_cmyk() const { return photometric == PHOTOMETRIC_SEPARATED; }
    bool is_lab() const { return photometric == PHOTOMETRIC_CIELAB || photometric == PHOTOMETRIC_ICCLAB; }
    bool has_alpha() const { return first_extra != EXTRASAMPLE_UNSPECIFIED; }
    bool is_picture() const { return kind == 'u' && bits <= 16; }
    float white() const { return is_picture() ? static_cast<float>((1 << bits) - 1) : 1.0f; }

    void take_as_grey() {
        colours = 1;
        first_extra = EXTRASAMPLE_UNSPECIFIED;
    }

    std::size_t count, bits;
    int photometric;
    std::size_t colours = 1;
    char kind = 'u';
    int first_extra = EXTRASAMPLE_UNSPECIFIED;
};

/// The size of a page's tiles. Strips are treated as tiles that are as wide as the page.
struct Tiling {
    Tiling(const TiffHandle& tiff, Size page) : is_tiled(TIFFIsTiled(tiff.get()) != 0) {
        size = is_tiled ? checked_size(tiff.tag<std::uint32_t>(TIFFTAG_TILEWIDTH),
                                       tiff.tag<std::uint32_t>(TIFFTAG_TILELENGTH))
                        : checked_size(page.width,
                                       std::min<std::uint32_t>(
                                           page.height, tiff.tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP)));
        row_bytes = is_tiled ? TIFFTileRowSize64(tiff.get()) : TIFFScanlineSize64(tiff.get());
        tiff.require(row_bytes > 0);
        if (row_bytes > max_file_bytes / size.height)
            throw Error("one of its strips or tiles is over the limit of {} bytes", max_file_bytes);
    }

    bool is_tiled;
    Size size;
    std::size_t row_bytes;
};

/// Reads a sample whose size is not a whole number of bytes. Such samples are packed from the highest bit
/// down.
std::uint16_t packed_sample(const char* row, std::size_t index, std::size_t bits) {
    unsigned value = 0;
    for (std::size_t bit = index * bits; bit < (index + 1) * bits; ++bit)
        value = value << 1 | (static_cast<std::uint8_t>(row[bit / 8]) >> (7 - bit % 8) & 1);
    return static_cast<std::uint16_t>(value);
}

/// Calls `take` for each row of each tile in one plane, with the index of the row's first pixel and the row's
/// length.
template <typename Take>
void for_each_run(const TiffHandle& tiff, Size size, std::uint16_t plane, const Take& take) {
    const Tiling tiling(tiff, size);
    const auto bytes = static_cast<tmsize_t>(tiling.row_bytes * tiling.size.height);
    const auto tile = std::make_unique_for_overwrite<char[]>(bytes);
    TIFF* file = tiff.get();
    for (int y = 0; y < size.height; y += tiling.size.height) {
        const std::size_t rows = std::min(tiling.size.height, size.height - y);
        for (int x = 0; x < size.width; x += tiling.size.width) {
            const tmsize_t got =
                tiling.is_tiled
                    ? TIFFReadEncodedTile(file, TIFFComputeTile(file, x, y, 0, plane), tile.get(), bytes)
                    : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, y, plane), tile.get(), bytes);
            tiff.require(got >= static_cast<tmsize_t>(rows * tiling.row_bytes));
            for (std::size_t row = 0; row < rows; ++row)
                take(&tile[row * tiling.row_bytes], (y + row) * size.width + x,
                     std::min(tiling.size.width, size.width - x));
        }
    }
}

/// Converts stored samples to an Image's conventions. Pictures are scaled to 0..1, grey with alpha fills all
/// three colours, and alpha becomes straight.
void interpret(Image& image, const Samples& samples) {
    const float white = samples.white();
    const bool is_inverted = samples.is_picture() && samples.photometric == PHOTOMETRIC_MINISWHITE;
    for (std::size_t i = 0; i < image.size.area(); ++i) {
        float* pixel = &image.values[i * image.channels];
        for (std::size_t c = 0; c < samples.colours; ++c)
            pixel[c] = (is_inverted ? white - pixel[c] : pixel[c]) / white;
        if (image.channels == 1) continue;
        pixel[3] = samples.has_alpha() ? pixel[samples.colours] / white : 1.0f;
        if (samples.colours == 1) pixel[1] = pixel[2] = pixel[0];
        if (samples.first_extra == EXTRASAMPLE_ASSOCALPHA && pixel[3] > 0)
            for (int c = 0; c < 3; ++c) pixel[c] /= pixel[3];
    }
}

/// Decodes palette and YCbCr pages, which libtiff converts to 8-bit RGBA.
Image decode_as_rgba8(const TiffHandle& tiff, Size size) {
    const auto pixels = std::make_unique_for_overwrite<std::uint32_t[]>(size.area());
    const int as_stored = tiff.tag<std::uint16_t>(TIFFTAG_ORIENTATION);
    Tiling(tiff, size);  // The constructor checks the size limits.
    tiff.require(TIFFReadRGBAImageOriented(tiff.get(), size.width, size.height, pixels.get(), as_stored, 1) !=
                 0);
    return assemble_image(size, 4, 8, [&](std::size_t i) {
        return static_cast<float>(pixels[i / 4] >> i % 4 * 8 & 255) / 255.0f;
    });
}

/// Loads `wanted` samples of each pixel, starting at `first_band`, without interpreting them. They fill the
/// first channels of a one-channel or four-channel image.
Image load_samples(const TiffHandle& tiff, Size size, const Samples& samples, std::size_t first_band,
                   std::size_t wanted, ToFloatConverter& to_float, std::string_view stored) {
    const auto type =
        samples.bits % 8 == 0 ? find_element_type(samples.kind, samples.bits / 8) : std::nullopt;
    if (samples.bits == 0 || samples.bits > 64 || (!type && !samples.is_picture()))
        throw Error("its samples of {} bits are of an unsupported kind", samples.bits);

    Image image{size, wanted == 1 ? 1 : 4, !samples.is_picture() ? 0 : samples.bits <= 8 ? 8 : 16};
    const bool is_planar =
        tiff.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE && stored.empty();
    const std::endian order = stored.empty()                     ? std::endian::native
                              : TIFFIsBigEndian(tiff.get()) != 0 ? std::endian::big
                                                                 : std::endian::little;
    const std::size_t stride = is_planar ? 1 : samples.count;
    for (std::size_t plane = 0; plane < (is_planar ? wanted : 1); ++plane) {
        const auto take = [&](const char* row, std::size_t first, std::size_t length) {
            // Memory is touched only as pixels arrive, so a header that states a huge size cannot use it up.
            const std::size_t needed = (first + length) * image.channels;
            if (image.values.empty()) image.values.reserve(size.area() * image.channels);
            if (image.values.size() < needed) image.values.resize(needed);
            for (std::size_t x = 0; x < length; ++x) {
                for (std::size_t c = 0; c < (is_planar ? 1 : wanted); ++c) {
                    const std::size_t index = x * stride + (is_planar ? 0 : first_band + c);
                    image.values[(first + x) * image.channels + plane + c] =
                        type ? type->load(row + index * type->bytes, order, to_float)
                             : to_float(packed_sample(row, index, samples.bits));
                }
            }
        };
        if (stored.empty()) {
            for_each_run(tiff, size, static_cast<std::uint16_t>(first_band + plane), take);
        } else {
            require_bytes((size.area() * samples.count * samples.bits + 7) / 8, stored.size());
            take(stored.data(), 0, size.area());
        }
    }
    return image;
}

/// Converts stored CMYK samples to sRGB. `alpha` holds the stored alpha samples, or is empty.
void interpret_cmyk(Image& image, const Image& alpha, const Samples& samples, std::string_view profile) {
    for (std::size_t i = 0; i < image.values.size(); ++i) {
        const bool is_weighted = samples.first_extra == EXTRASAMPLE_ASSOCALPHA && alpha.values[i / 4] > 0;
        image.values[i] /= is_weighted ? alpha.values[i / 4] : samples.white();
    }
    cmyk_to_srgb(image, profile);
    for (std::size_t i = 0; i < alpha.values.size(); ++i)
        image.values[4 * i + 3] = alpha.values[i] / samples.white();
}

/// Converts stored Lab samples to sRGB. Integer samples map L* onto their full range, and cover -128..128 for
/// a* and b*. Those two are signed in CIELab and offset in ICCLab.
void interpret_lab(Image& image, const Samples& samples) {
    if (image.channels == 1) image = in_colour(image);
    const bool is_icc = samples.photometric == PHOTOMETRIC_ICCLAB;
    const float step = 256 / (samples.white() + 1), lightest = is_icc ? 255 / step : samples.white();
    for (std::size_t i = 0; i < image.values.size(); i += 4) {
        float* pixel = &image.values[i];
        pixel[3] = samples.has_alpha() ? pixel[samples.colours] / samples.white() : 1.0f;
        if (samples.is_picture()) {
            pixel[0] *= 100 / lightest;
            for (float* axis : {pixel + 1, pixel + 2}) {
                *axis *= step;
                *axis -= is_icc ? 128.0f : *axis >= 128 ? 256.0f : 0.0f;
            }
        }
        if (samples.colours == 1) pixel[1] = pixel[2] = 0;
    }
    lab_to_srgb(image);
}

}  // namespace

Strings bands_in_page(const TiffHandle& tiff) {
    const Samples samples(tiff);
    Strings names =
        samples.colours == 3 ? Strings{"red", "green", "blue"} : Strings{samples.has_alpha() ? "grey" : ""};
    if (samples.has_alpha()) names.emplace_back("alpha");
    if (!samples.is_grey_or_rgb() || samples.count <= names.size()) return {};
    names.resize(samples.count);
    return names;
}

Image decode_page(const TiffHandle& tiff, std::optional<std::size_t> band, ToFloatConverter& to_float,
                  std::string_view stored) {
    const Size size = checked_size(tiff.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                   tiff.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH));
    Samples samples(tiff);
    if (samples.bits > 8 && samples.photometric == PHOTOMETRIC_PALETTE)
        throw Error("a palette may have 8 bits at most, and it has {}; save it as RGB", samples.bits);
    if (!samples.is_grey_or_rgb() && !samples.is_cmyk() && !samples.is_lab())
        return decode_as_rgba8(tiff, size);
    const std::size_t first_band = samples.is_grey_or_rgb() ? band.value_or(0) : 0;
    if (first_band >= samples.count) throw Error("its pages differ in their channels");
    if (band && samples.is_grey_or_rgb()) samples.take_as_grey();
    const auto load_bands = [&](std::size_t first, std::size_t wanted) {
        return load_samples(tiff, size, samples, first, wanted, to_float, stored);
    };
    if (samples.is_cmyk()) {
        Image image = load_bands(0, 4);
        interpret_cmyk(image, samples.has_alpha() ? load_bands(4, 1) : Image{}, samples,
                       bytes_tag(tiff, TIFFTAG_ICCPROFILE));
        return image;
    }
    Image image = load_bands(first_band, samples.colours + (samples.has_alpha() ? 1 : 0));
    if (samples.is_lab()) {
        interpret_lab(image, samples);
    } else {
        interpret(image, samples);
    }
    return image;
}

std::string interleaved_pixels(const TiffHandle& tiff) {
    constexpr std::size_t most_bytes = 1 << 30;
    const Size size = checked_size(tiff.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                   tiff.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH));
    const Samples samples(tiff);
    const std::size_t pixel_bytes = samples.count * samples.bits / 8;
    std::string pixels;
    if (tiff.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE || !samples.is_grey_or_rgb() ||
        samples.bits % 8 != 0 || TIFFIsByteSwapped(tiff.get()) != 0 || size.area() * pixel_bytes > most_bytes)
        return pixels;
    for_each_run(tiff, size, 0, [&](const char* row, std::size_t first, std::size_t length) {
        pixels.resize(std::max(pixels.size(), (first + length) * pixel_bytes));
        std::copy_n(row, length * pixel_bytes, &pixels[first * pixel_bytes]);
    });
    return pixels;
}

}  // namespace cleave
