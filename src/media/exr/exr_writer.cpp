#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <half.h>

#include "core/error.hpp"
#include "media/exr/exr.hpp"
#include "media/exr/exr_attributes.hpp"
#include "media/pixels/alpha.hpp"
#include "media/pixels/plain_numbers.hpp"

namespace cleave {
namespace {

/// Returns one letter for each channel that the file needs.
std::string_view exr_channels_for(const Image& image) {
    if (image.channels == 1) return "Y";
    if (image.is_data) return std::string_view("XYZW").substr(0, image.channels);
    for (std::size_t i = 3; i < image.values.size(); i += 4)
        if (!is_solid(image.values[i])) return "RGBA";
    return "RGB";
}

std::vector<float> premultiplied_values(const Image& image, bool glows_where_clear) {
    std::vector<float> values = image.values;
    for (std::size_t i = 0; image.channels == 4 && i < values.size(); i += 4)
        if (values[i + 3] != 0 || !glows_where_clear) std::ranges::copy(times_alpha(&values[i]), &values[i]);
    return values;
}

std::vector<Imath::half> as_halves(const std::vector<float>& values) {
    std::vector<Imath::half> halves(values.begin(), values.end());
    for (std::size_t i = 0; i < values.size(); ++i)
        if (halves[i].isInfinity() && std::isfinite(values[i]))
            throw Error("{} is beyond the 65504 that half floats reach; use --depth 32", values[i]);
    return halves;
}

template <typename Sample>
std::string exr_of(const std::vector<Sample>& samples, Imf::PixelType type, const Image& image,
                   const Encoding& encoding) {
    Imf::Header header(image.size.width, image.size.height);
    write_exr_attributes(encoding, image.size, header);
    if (is_plain_numbers(image)) mark_exr_as_numbers(header);
    Imf::FrameBuffer slices;
    const std::size_t pixel_bytes = image.channels * sizeof(Sample);
    const std::string_view letters = exr_channels_for(image);
    for (std::size_t c = 0; c < letters.size(); ++c) {
        const std::string name(1, letters[c]);
        header.channels().insert(name, Imf::Channel(type));
        slices.insert(name, Imf::Slice::Make(type, &samples[c], header.dataWindow(), pixel_bytes,
                                             pixel_bytes * image.size.width));
    }
    Imf::StdOSStream stream;
    {
        // The file is complete only after this object is destroyed.
        Imf::OutputFile exr(stream, header);
        exr.setFrameBuffer(slices);
        exr.writePixels(image.size.height);
    }
    return stream.str();
}

std::string exr_of_numbers(const Image& image, Encoding encoding) {
    if (encoding.depth == 16)
        throw Error("half floats would round its {}; leave out --depth 16",
                    image.is_data ? "data" : "integers");
    encoding.description.colour = {};
    if (image.integers) {
        const ExactIntegers& integers = *image.integers;
        const bool has_negative = integers.is_signed && std::ranges::max(integers.bits) >= 1U << 31;
        if (!has_negative) return exr_of(integers.bits, Imf::UINT, image, encoding);
        if (const auto rounded = first_rounded_integer(image))
            throw Error(
                "an EXR's integers cannot be negative, and its floats would round {}; .npy and .tif hold "
                "them all",
                *rounded);
    }
    return exr_of(image.values, Imf::FLOAT, image, encoding);
}

}  // namespace

std::string encode_exr(const Image& image, const Encoding& encoding) {
    if (is_plain_numbers(image)) return exr_of_numbers(image, encoding);
    const auto values = premultiplied_values(image, encoding.description.glows_where_clear);
    if (encoding.depth == 16) return exr_of(as_halves(values), Imf::HALF, image, encoding);
    return exr_of(values, Imf::FLOAT, image, encoding);
}

}  // namespace cleave
