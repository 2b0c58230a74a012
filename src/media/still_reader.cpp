#include "media/still_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "media/decoding.hpp"
#include "media/exr/exr.hpp"
#include "media/image/ffmpeg_stills.hpp"
#include "media/image/heif.hpp"
#include "media/image/jpeg.hpp"
#include "media/image/pfm.hpp"
#include "media/image/png_chunks.hpp"
#include "media/image/pnm.hpp"
#include "media/image/radiance.hpp"
#include "media/image/stb_formats.hpp"
#include "media/image/webp.hpp"
#include "media/pixels/grid_notes.hpp"
#include "media/selection.hpp"
#include "media/stack/npy.hpp"
#include "media/stack/stack_reader.hpp"
#include "media/table/table.hpp"
#include "media/tiff/tiff.hpp"
#include "media/unsupported_formats.hpp"

namespace cleave {
namespace {

/// This is enough for any header, even a JPEG's with its previews and profiles.
constexpr std::size_t head_bytes = 1 << 20;

/// Throws if the header at the start of a file states a size that is too large.
using HeaderCheck = void (*)(std::string_view head);

/// Reads the whole file. A large file's header is checked first, so that an oversized image is rejected
/// without reading the rest.
std::string read_whole(const InputFile& file, HeaderCheck check_header = nullptr) {
    if (file.size() > max_file_bytes) throw Error("it is over the limit of {} bytes", max_file_bytes);
    std::string head = file.read(0, head_bytes);
    if (head.size() == file.size()) return head;
    if (check_header != nullptr) check_header(head);
    return file.read(0, file.size());
}

DecodedImage decode_jpeg_or_stb(std::string_view bytes) {
    if (is_jpeg(bytes)) return decode_jpeg(bytes);
    DecodedImage decoded = DecodedImage::of(decode_picture(bytes));
    if (bytes.starts_with("\x89PNG")) attach(decoded, png_attachments(bytes));
    if (bytes.starts_with("8BPS")) attach(decoded, psd_attachments(bytes));
    if (bytes.starts_with("BM")) attach(decoded, bmp_attachments(bytes));
    return decoded;
}

/// Applies --missing to a picture.
void mark_missing(DecodedImage& decoded, const ReadOptions& options) {
    if (!options.missing) return;
    Image& image = decoded.image;
    if (image.channels > 1 && !image.is_data) return decoded.note_unused_option("--missing");
    const float white = image.depth == 0 ? 1.0f : static_cast<float>((1 << image.depth) - 1);
    std::ranges::replace(image.values, static_cast<float>(*options.missing) / white, NAN);
    if (!image.integers) return;
    ExactIntegers integers = *image.integers;
    for (std::size_t i = 0; i < image.values.size(); ++i)
        if (std::isnan(image.values[i])) integers.bits[i] = 0;
    image.integers = std::make_shared<const ExactIntegers>(std::move(integers));
}

/// Applies --channel and --missing to a picture.
DecodedImage with_picture_options(DecodedImage decoded, const ReadOptions& options) {
    if (!options.channel.empty() || options.missing) decoded.convert_to_floats();
    if (!options.channel.empty()) decoded.image = channel_of(decoded.image, options.channel);
    mark_missing(decoded, options);
    return decoded;
}

/// Reads an ordinary picture format. `decode` takes the file's bytes and returns an Image or a DecodedImage.
template <auto decode, HeaderCheck check_header = nullptr>
DecodedImage read_picture(const InputFile& file, const ReadOptions& options) {
    return with_picture_options(DecodedImage{decode(read_whole(file, check_header))}, options);
}

DecodedImage read_with_ffmpeg(const InputFile& file, const ReadOptions& options) {
    return with_picture_options(decode_through_ffmpeg(file), options);
}

/// The OpenEXR decoder applies --channel itself, because the option can also name a layer.
DecodedImage read_exr_picture(const InputFile& file, const ReadOptions& options) {
    DecodedImage decoded = decode_exr(file, options.channel, names_data(options.axes));
    mark_missing(decoded, options);
    return decoded;
}

DecodedImage read_first_plane(const InputFile& file, const ReadOptions& options) {
    return StackReader(file, options).read_first();
}

DecodedImage read_table(const InputFile& file, const ReadOptions& options) {
    return decode_table(read_whole(file), options);
}

/// Says how to recognise one still format, and how to read it.
struct StillReader {
    StillFormat format;
    bool (*matches)(std::string_view head);
    DecodedImage (*read)(const InputFile& file, const ReadOptions& options);
};

/// Every still format that cleave reads. The first row that matches is used. Add new rows above `is_picture`,
/// because it and `is_table` accept files that have no signature.
constexpr auto still_readers = std::to_array<StillReader>({
    {StillFormat::Npy, is_npy, read_first_plane},
    {StillFormat::Tiff, is_tiff, read_first_plane},
    {StillFormat::Picture, is_pnm, read_picture<decode_pnm, check_pnm_header>},
    {StillFormat::Pfm, is_pfm, read_picture<decode_pfm, check_pfm_header>},
    {StillFormat::Radiance, is_radiance, read_picture<decode_radiance, check_radiance_header>},
    {StillFormat::Picture, is_exr, read_exr_picture},
    {StillFormat::Heif, is_heif, read_picture<decode_heif>},
    {StillFormat::Webp, is_webp, read_picture<decode_webp>},
    {StillFormat::Picture, is_picture, read_picture<decode_jpeg_or_stb, check_picture_header>},
    {StillFormat::Table, is_table, read_table},
    {StillFormat::Picture, is_ffmpeg_still, read_with_ffmpeg},
});

/// Returns null if the file may be a video.
const StillReader* find_still_reader(const InputFile& file) {
    const std::string head = file.read(0, 1 << 16);
    if (head.empty()) throw Error("it is empty");
    refuse_unsupported_format(file, head);
    for (const StillReader& reader : still_readers)
        if (reader.matches(head)) return &reader;
    refuse_by_late_signature(head);
    return nullptr;
}

}  // namespace

std::optional<StillFormat> still_format(const InputFile& file) {
    const StillReader* reader = find_still_reader(file);
    return reader != nullptr ? std::optional(reader->format) : std::nullopt;
}

DecodedImage decode_still(const InputFile& file, const ReadOptions& options) {
    DecodedImage decoded = decode_still_samples(file, options);
    decoded.convert_to_floats();
    return decoded;
}

DecodedImage decode_still_samples(const InputFile& file, const ReadOptions& options) {
    const StillReader* reader = find_still_reader(file);
    if (reader == nullptr) throw Error("{}", unknown_format);
    DecodedImage decoded = reader->read(file, options);
    add_final_notes(reader->format, options, decoded);
    return decoded;
}

void add_final_notes(std::optional<StillFormat> format, const ReadOptions& options, DecodedImage& decoded) {
    const Image& image = decoded.image;
    if ((image.channels == 1 && image.depth == 0) || image.is_data) note_grid_problems(decoded);
    const auto unused_if = [&](bool is_unused, const char* option) {
        if (is_unused) decoded.note_unused_option(option);
    };
    const bool is_table = format == StillFormat::Table;
    unused_if(options.header && !is_table, "--header");
    unused_if(!options.index.empty() && !is_table, "--index");
    unused_if(!options.column.empty() && !is_table, "--column");
    unused_if(!options.dates.empty() && !is_table, "--dates");
    unused_if(options.decimal && !is_table, "--decimal");
    unused_if(!options.channel.empty() && (is_table || !format), "--channel");
    const bool has_axes = holds_stacks(format);
    unused_if(options.page && !has_axes, "--page");
    unused_if(!options.axes.empty() && !has_axes && !(image.is_data && names_data(options.axes)), "--axes");
    unused_if(options.missing && !format, "--missing");
    unused_if(!options.matrix.empty() && format, "--matrix");
}

}  // namespace cleave
