#include "media/image_files.hpp"

#include <cassert>

#include "media/colour/stored_space.hpp"
#include "media/decoding.hpp"
#include "media/exr/exr.hpp"
#include "media/formats.hpp"
#include "media/image/jpeg.hpp"
#include "media/image/pfm.hpp"
#include "media/image/png.hpp"
#include "media/image/radiance.hpp"
#include "media/stack/stack_writer.hpp"
#include "media/still_reader.hpp"

namespace cleave {
namespace {

OutputFormat still_output_format(const std::filesystem::path& path) {
    const OutputFormat format = output_format(path);
    if (is_video(format))
        throw Error(
            "cannot write {}: a still picture's name must end in .png, .tif, .jpg, .exr, .pfm, .hdr or .npy",
            path.string());
    return format;
}

std::string encode(OutputFormat format, const Image& given, Encoding encoding) {
    const std::optional<Image> converted = converted_for(format, given, encoding);
    const Image& image = converted ? *converted : given;
    encoding.description.colour = stored_space(format, encoding);
    switch (format) {
        case OutputFormat::Png: return encode_png(image, encoding);
        case OutputFormat::Jpeg: return encode_jpeg(image, encoding);
        case OutputFormat::Exr: return encode_exr(image, encoding);
        case OutputFormat::Pfm: return encode_pfm(image);
        default: return encode_radiance(image);
    }
}

}  // namespace

DecodedImage read_still(const std::filesystem::path& path, const ReadOptions& options) {
    const InputFile file(path, max_file_bytes);
    return naming_file("read", path, [&] { return decode_still(file, options); });
}

void write_image(const std::filesystem::path& path, const Image& image, const Encoding& encoding) {
    assert(image.channels == 1 || image.channels == 4);
    assert(image.values.size() == image.size.area() * image.channels);
    const OutputFormat format = still_output_format(path);
    if (!holds_stacks(format))
        return write_file(path, naming_file("write", path, [&] { return encode(format, image, encoding); }));

    StackWriter writer(path, {}, encoding);
    writer.add_frame({&image, 1});
    writer.finish();
}

void require_writable_image(const std::filesystem::path& path) {
    still_output_format(path);
    require_writable(path);
}

}  // namespace cleave
