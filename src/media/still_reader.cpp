#include "media/still_reader.hpp"

#include <cmath>

#include "media/choice.hpp"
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
#include "media/pixels/survey.hpp"
#include "media/stack/npy.hpp"
#include "media/stack/stack_reader.hpp"
#include "media/table/table.hpp"
#include "media/tiff/tiff.hpp"
#include "media/unread_formats.hpp"

namespace cleave {
namespace {

/// Room for any header, even a JPEG's with its previews and profiles.
constexpr std::size_t head_bytes = 1 << 20;

/// A header that claims too much is refused before a large file is read.
std::string read_whole(const InputFile& file, StillFormat format) {
    if (file.size() > max_file_bytes) throw Error("it is over the limit of {} bytes", max_file_bytes);
    std::string head = file.read(0, head_bytes);
    if (head.size() == file.size()) return head;
    if (format == StillFormat::Pnm) check_pnm_header(head);
    if (format == StillFormat::Pfm) check_pfm_header(head);
    if (format == StillFormat::Radiance) check_radiance_header(head);
    if (format == StillFormat::Picture) check_picture_header(head);
    return file.read(0, file.size());
}

DecodedImage decode_with_attachments(std::string_view bytes) {
    DecodedImage reading{decode_picture(bytes)};
    if (bytes.starts_with("\x89PNG")) attach(reading, png_attachments(bytes));
    if (bytes.starts_with("8BPS")) attach(reading, psd_attachments(bytes));
    if (bytes.starts_with("BM")) attach(reading, bmp_attachments(bytes));
    return reading;
}

DecodedImage decode_picture_as(StillFormat format, const InputFile& file) {
    if (format == StillFormat::Ffmpeg) return decode_through_ffmpeg(file);
    const std::string bytes = read_whole(file, format);
    switch (format) {
        case StillFormat::Pnm: return {decode_pnm(bytes)};
        case StillFormat::Pfm: return decode_pfm(bytes);
        case StillFormat::Radiance: return decode_radiance(bytes);
        case StillFormat::Heif: return decode_heif(bytes);
        case StillFormat::Webp: return decode_webp(bytes);
        default: return is_jpeg(bytes) ? decode_jpeg(bytes) : decode_with_attachments(bytes);
    }
}

void mark_missing_in_picture(DecodedImage& reading, double missing) {
    Image& image = reading.image;
    if (image.channels > 1) return reading.has_no_use_for("--missing");
    const float white = image.depth == 0 ? 1.0f : static_cast<float>((1 << image.depth) - 1);
    std::ranges::replace(image.values, static_cast<float>(missing) / white, NAN);
}

DecodedImage decode_stored_picture(StillFormat format, const InputFile& file, const ReadOptions& options) {
    const bool is_layered = format == StillFormat::Exr;
    DecodedImage reading = is_layered ? decode_exr(file, options.channel) : decode_picture_as(format, file);
    if (!is_layered && !options.channel.empty()) reading.image = channel_of(reading.image, options.channel);
    reading.description.numbers.is_deep = reading.image.depth == 0;
    if (options.missing) mark_missing_in_picture(reading, *options.missing);
    return reading;
}

DecodedImage decode_as(StillFormat format, const InputFile& file, const ReadOptions& options) {
    if (format == StillFormat::Tiff || format == StillFormat::Npy)
        return StackReader(file, options).read_first();
    if (format == StillFormat::Table) return decode_table(read_whole(file, format), options);
    return decode_stored_picture(format, file, options);
}

}  // namespace

std::optional<StillFormat> still_format(const InputFile& file) {
    const std::string head = file.read(0, 1 << 16);
    if (head.empty()) throw Error("it is empty");
    refuse_unread_format(file, head);
    if (is_npy(head)) return StillFormat::Npy;
    if (is_tiff(head)) return StillFormat::Tiff;
    if (is_pnm(head)) return StillFormat::Pnm;
    if (is_pfm(head)) return StillFormat::Pfm;
    if (is_radiance(head)) return StillFormat::Radiance;
    if (is_exr(head)) return StillFormat::Exr;
    if (is_heif(head)) return StillFormat::Heif;
    if (is_webp(head)) return StillFormat::Webp;
    if (is_picture(head)) return StillFormat::Picture;
    if (is_table(head)) return StillFormat::Table;
    if (is_ffmpeg_still(head)) return StillFormat::Ffmpeg;
    refuse_by_late_mark(head);
    return std::nullopt;
}

DecodedImage decode_still(const InputFile& file, const ReadOptions& options) {
    const auto format = still_format(file);
    if (!format) throw Error("{}", unknown_format);
    DecodedImage reading = decode_as(*format, file, options);
    finish_reading(format, options, reading);
    return reading;
}

void finish_reading(std::optional<StillFormat> format, const ReadOptions& options, DecodedImage& reading) {
    if (reading.image.channels == 1 && reading.image.depth == 0) survey_grid(reading);
    const auto idle_if = [&](bool is_idle, const char* option) {
        if (is_idle) reading.has_no_use_for(option);
    };
    const bool is_table = format == StillFormat::Table;
    idle_if(options.header && !is_table, "--header");
    idle_if(!options.index.empty() && !is_table, "--index");
    idle_if(!options.column.empty() && !is_table, "--column");
    idle_if(!options.dates.empty() && !is_table, "--dates");
    idle_if(options.decimal && !is_table, "--decimal");
    idle_if(!options.channel.empty() && (is_table || !format), "--channel");
    const bool has_axes = format == StillFormat::Tiff || format == StillFormat::Npy;
    idle_if(options.page && !has_axes, "--page");
    idle_if(!options.axes.empty() && !has_axes, "--axes");
    idle_if(options.missing && !format, "--missing");
    idle_if(!options.matrix.empty() && format, "--matrix");
}

}  // namespace cleave
