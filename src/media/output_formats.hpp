#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

// The file formats that cleave writes.
namespace cleave {

struct Encoding;
struct ImageBands;

/// Each format has one row in the table in output_formats.cpp.
enum class OutputFormat : std::uint8_t { Png, Tiff, Jpeg, Exr, Pfm, Hdr, Npy, Gif, Mp4, Mov, Webm, Mkv };

/// Returns the format that the path's extension names, in any letter case. Throws if the extension is
/// unknown.
OutputFormat output_format(const std::filesystem::path& path);

/// Like `output_format`, but also throws if the format is a video.
OutputFormat still_output_format(const std::filesystem::path& path);

/// Returns whether the format stores floats that are proportional to light.
bool is_linear_light(OutputFormat format);

/// Returns whether the format can store more than one plane, and so is written with a StackWriter.
bool holds_stacks(OutputFormat format);

bool is_video(OutputFormat format);
/// Returns whether the format can be written from a picture that comes in several bands.
bool takes_bands(OutputFormat format);

/// Returns why a still of that format cannot have 8, 16 or 32 bits a channel, or nothing if it can.
std::optional<std::string_view> reason_against_depth(OutputFormat format, int depth);

/// Returns the bytes of a file, without converting colours. The format must not be a stack or a video format.
std::string encode_picture(OutputFormat format, const ImageBands& image, const Encoding& encoding);

}  // namespace cleave
