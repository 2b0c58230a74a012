#include "media/output_formats.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <type_traits>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "media/exr/exr.hpp"
#include "media/image/jpeg.hpp"
#include "media/image/pfm.hpp"
#include "media/image/png.hpp"
#include "media/image/radiance.hpp"

namespace cleave {
namespace {

enum class OutputKind : std::uint8_t { Picture, LinearLight, Stack, Video };

/// Says how to name and write one format.
struct OutputFormatInfo {
    OutputFormat format;
    std::string_view extensions;  ///< Separated by spaces. Messages list only the first.
    OutputKind kind;
    /// Null for stacks and videos, which StackWriter and ClipWriter write a frame at a time.
    std::string (*encode)(const ImageBands& image, const Encoding& encoding) = nullptr;
    std::string_view depths = "8 16 32";  ///< The bits a channel that may be asked of a still.
    std::string_view depth_rule;          ///< What the user is told of any other depth.
};

constexpr std::string_view only_floats =
    "it holds floats, so its depth is 32 bits; .png and .tif hold 8 or 16";

/// Adapts an encoder that needs the whole picture at once, and may have no options.
template <auto encode>
std::string whole(const ImageBands& image, const Encoding& encoding) {
    assert(image.first.size == image.size);
    if constexpr (std::is_invocable_v<decltype(encode), Image>)
        return encode(image.first);
    else
        return encode(image.first, encoding);
}

/// Every format that cleave writes, in the order that messages list them.
constexpr auto output_formats = std::to_array<OutputFormatInfo>({
    {OutputFormat::Png, ".png", OutputKind::Picture, encode_png, "8 16",
     "a PNG has a depth of 8 or 16 bits; .tif and .npy hold floats"},
    {OutputFormat::Tiff, ".tif .tiff", OutputKind::Stack},
    {OutputFormat::Jpeg, ".jpg .jpeg", OutputKind::Picture, encode_jpeg, "8",
     "a JPEG has a depth of 8 bits; .png and .tif hold more"},
    {OutputFormat::Exr, ".exr", OutputKind::LinearLight, whole<encode_exr>, "16 32",
     "an EXR has a depth of 16 or 32 bits"},
    {OutputFormat::Pfm, ".pfm", OutputKind::LinearLight, whole<encode_pfm>, "32", only_floats},
    {OutputFormat::Hdr, ".hdr", OutputKind::LinearLight, whole<encode_radiance>, "",
     "a Radiance file has no choice of depth"},
    {OutputFormat::Npy, ".npy", OutputKind::Stack, nullptr, "32", only_floats},
    {OutputFormat::Mp4, ".mp4", OutputKind::Video},
    {OutputFormat::Mov, ".mov", OutputKind::Video},
    {OutputFormat::Webm, ".webm", OutputKind::Video},
    {OutputFormat::Mkv, ".mkv", OutputKind::Video},
    {OutputFormat::Gif, ".gif", OutputKind::Video},
});

const OutputFormatInfo& info_of(OutputFormat format) {
    return output_formats.at(std::ranges::find(output_formats, format, &OutputFormatInfo::format) -
                             output_formats.begin());
}

/// Returns the extensions of the video formats or of the still formats, as ".a, .b or .c".
std::string extension_list(bool of_videos) {
    Strings extensions;
    for (const OutputFormatInfo& info : output_formats)
        if (is_video(info.format) == of_videos) extensions.emplace_back(split(info.extensions, " ").front());
    return fmt::format("{} or {}", fmt::join(extensions.begin(), extensions.end() - 1, ", "),
                       extensions.back());
}

}  // namespace

OutputFormat output_format(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    for (const OutputFormatInfo& info : output_formats)
        if (is_in_word_list(extension, info.extensions)) return info.format;
    throw Error("cannot write {}: the name must end in {}, or for video in {}", path.string(),
                extension_list(false), extension_list(true));
}

OutputFormat still_output_format(const std::filesystem::path& path) {
    const OutputFormat format = output_format(path);
    if (is_video(format))
        throw Error("cannot write {}: a still picture's name must end in {}", path.string(),
                    extension_list(false));
    return format;
}

bool is_linear_light(OutputFormat format) {
    return info_of(format).kind == OutputKind::LinearLight;
}

bool takes_bands(OutputFormat format) {
    return info_of(format).kind == OutputKind::Picture;
}

bool holds_stacks(OutputFormat format) {
    return info_of(format).kind == OutputKind::Stack;
}

bool is_video(OutputFormat format) {
    return info_of(format).kind == OutputKind::Video;
}

std::optional<std::string_view> reason_against_depth(OutputFormat format, int depth) {
    const OutputFormatInfo& info = info_of(format);
    return is_in_word_list(std::to_string(depth), info.depths) ? std::nullopt
                                                               : std::optional(info.depth_rule);
}

std::string encode_picture(OutputFormat format, const ImageBands& image, const Encoding& encoding) {
    const auto encode = info_of(format).encode;
    assert(encode != nullptr);
    return encode(image, encoding);
}

}  // namespace cleave
