#include "media/image_files.hpp"

#include <cassert>

#include "media/colour/stored_space.hpp"
#include "media/decoding.hpp"
#include "media/output_formats.hpp"
#include "media/pixels/plain_numbers.hpp"
#include "media/stack/stack_writer.hpp"
#include "media/still_reader.hpp"

namespace cleave {
namespace {

std::string convert_and_encode(OutputFormat format, const ImageBands& bands, const Encoding& encoding) {
    const Image& given = bands.first;
    if (given.is_data && format != OutputFormat::Exr)
        throw Error("the format cannot hold {} channels of data; .npy, .tif and .exr can", given.channels);
    if (format == OutputFormat::Pfm)
        if (const auto rounded = first_rounded_integer(given))
            throw Error("its floats would round the integer {}; .npy and .tif hold integers", *rounded);
    const std::optional<Image> converted = converted_for(format, given, encoding);
    const auto next = [&] {
        Image band = bands.next();
        std::optional<Image> in_stored_space = converted_for(format, band, encoding);
        return in_stored_space ? std::move(*in_stored_space) : std::move(band);
    };
    Encoding stored = encoding;
    stored.description.colour = stored_space(format, encoding);
    return encode_picture(format, {converted ? *converted : given, bands.size.height, next}, stored);
}

}  // namespace

DecodedImage read_still(const std::filesystem::path& path, const ReadOptions& options) {
    const InputFile file(path, max_file_bytes);
    return with_file_context("read", path, [&] { return decode_still(file, options); });
}

void write_image(const std::filesystem::path& path, const Image& image, const Encoding& encoding) {
    assert(image.is_data ? image.channels >= 2 && image.channels <= 4
                         : image.channels == 1 || image.channels == 4);
    assert(image.values.size() == image.size.area() * image.channels);
    const OutputFormat format = still_output_format(path);
    if (!holds_stacks(format)) return write_image_in_bands(path, image, encoding);

    StackWriter writer(path, {}, encoding);
    writer.add_frame({&image, 1});
    writer.finish();
}

void write_image_in_bands(const std::filesystem::path& path, const ImageBands& image,
                          const Encoding& encoding) {
    write_file(path, with_file_context("write", path, [&] {
                   return convert_and_encode(still_output_format(path), image, encoding);
               }));
}

void require_writable_image(const std::filesystem::path& path) {
    still_output_format(path);
    require_writable(path);
}

}  // namespace cleave
