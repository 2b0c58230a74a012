#include "media/formats.hpp"

#include <array>

#include "core/error.hpp"
#include "core/strings.hpp"

namespace cleave {

OutputFormat output_format(const std::filesystem::path& path) {
    using enum OutputFormat;
    constexpr auto extensions = std::to_array<std::pair<std::string_view, OutputFormat>>({{".png", Png},
                                                                                          {".tif", Tiff},
                                                                                          {".tiff", Tiff},
                                                                                          {".jpg", Jpeg},
                                                                                          {".jpeg", Jpeg},
                                                                                          {".exr", Exr},
                                                                                          {".pfm", Pfm},
                                                                                          {".hdr", Hdr},
                                                                                          {".npy", Npy},
                                                                                          {".gif", Gif},
                                                                                          {".mp4", Mp4},
                                                                                          {".mov", Mov},
                                                                                          {".webm", Webm},
                                                                                          {".mkv", Mkv}});
    for (const auto& [extension, format] : extensions)
        if (lower_case(path.extension().string()) == extension) return format;
    throw Error(
        "cannot write {}: the name must end in .png, .tif, .jpg, .exr, .pfm, .hdr or .npy, or for video in "
        ".mp4, .mov, "
        ".webm, .mkv or .gif",
        path.string());
}

}  // namespace cleave
