#include "lessons/lesson_picture.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>

#include "catalogue/catalogue_files.hpp"
#include "core/error.hpp"
#include "media/colour/conversion.hpp"
#include "media/decoding.hpp"
#include "media/image/stb_formats.hpp"
#include "media/still_reader.hpp"

namespace cleave {
namespace {

constexpr int max_picture_side = 4096;

/// A single letter before the colon is a drive on Windows.
bool is_url(std::string_view source) {
    const std::size_t end = source.find_first_of(":/\\");
    return source.starts_with("//") || (end != source.npos && end > 1 && source[end] == ':');
}

/// Decodes escapes such as %20, which is how Markdown writes a space in an address.
std::string percent_decoded(std::string_view source) {
    std::string name;
    for (std::size_t i = 0; i < source.size(); ++i) {
        unsigned char code = 0;
        const bool is_escape =
            source[i] == '%' && i + 2 < source.size() &&
            std::from_chars(&source[i + 1], &source[i + 2] + 1, code, 16).ptr == &source[i + 2] + 1 &&
            code != 0;
        name += is_escape ? static_cast<char>(code) : source[i];
        if (is_escape) i += 2;
    }
    return name;
}

DecodedImage decode_users_picture(const std::string& path, const std::string& chain) {
    require_in_project(path, chain);
    // Opening a pipe would wait for a writer.
    if (std::error_code ignored;
        std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored))
        throw Error("cannot read {}: it is not a file", path);
    const InputFile file(path, 0);
    return with_file_context("read", path, [&] {
        if (file.size() > max_lesson_picture_bytes)
            throw Error("a lesson's picture may have at most {} MiB", max_lesson_picture_bytes >> 20);
        // The errors for a table quote its text, and the file may be any file of the project.
        if (const auto format = still_format(file); !format || format == StillFormat::Table)
            throw Error("it is not a still picture, such as a PNG or a JPEG");
        return decode_still_samples(file, {});
    });
}

/// A grid has no black or white of its own, so one that goes outside 0..1 is shown over its range.
void stretch_grid(Image& image) {
    const auto [low, high] = finite_range(image);
    if (high <= low || (low >= 0 && high <= 1)) return;
    for (float& value : image.values) value = static_cast<float>((value - low) / (high - low));
}

}  // namespace

Strings picture_sources(const Lesson& lesson) {
    Strings sources;
    for (const MarkdownBlock& block : lesson.blocks)
        if (block.kind == MarkdownBlock::Kind::Picture && std::ranges::count(sources, block.source) == 0)
            sources.push_back(block.source);
    return sources;
}

std::string picture_path(const Lesson& lesson, const std::string& source) {
    return is_url(source) ? "" : path_beside(lesson.path, percent_decoded(source));
}

Image read_lesson_picture(const Lesson& lesson, const std::string& source, const Catalogue& catalogue) {
    if (source.empty()) throw Error("the picture names no file");
    if (is_url(source))
        throw Error("cannot show {}: cleave fetches nothing, so save the picture beside the text", source);
    const std::string path = picture_path(lesson, source);
    DecodedImage decoded = path.starts_with(built_in_prefix)
                               ? DecodedImage::of(decode_picture(catalogue.read(path)))
                               : decode_users_picture(path, lesson.chain_path);
    const Size size = decoded.image.size;
    if (std::max(size.width, size.height) > max_picture_side)
        throw Error("cannot show {}: it is {}x{}, and a lesson's picture may be at most {}x{}", path,
                    size.width, size.height, max_picture_side, max_picture_side);
    if (decoded.image.is_data) throw Error("cannot show {}: it holds data rather than colours", path);
    decoded.convert_to_floats();
    Image& image = decoded.image;
    if (!decoded.description.colour.is_srgb())
        convert_colour(image, decoded.description.colour, {});
    else if (image.channels == 1 && image.depth == 0)
        stretch_grid(image);
    std::ranges::replace_if(
        image.values, [](float value) { return !std::isfinite(value); }, 0.0f);
    return image.channels == 1 ? in_colour(image) : std::move(image);
}

void require_readable(const Lesson& lesson, const Catalogue& catalogue) {
    if (lesson.error) throw Error(*lesson.error);
    for (const std::string& source : picture_sources(lesson)) {
        try {
            read_lesson_picture(lesson, source, catalogue);
        } catch (const Error& error) {
            throw Error("{}: {}", lesson.path, error.what());
        }
    }
}

}  // namespace cleave
