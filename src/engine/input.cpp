#include "engine/input.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <random>
#include <span>
#include <utility>

#include "core/error.hpp"
#include "core/image/narrowing.hpp"
#include "media/stack/stack.hpp"

namespace cleave {
namespace {

Units units_of(const DecodedImage& decoded) {
    const StoredNumbers& numbers = decoded.description.numbers;
    Units units{numbers.offset, numbers.scale};
    if (!units.is_shifted()) return units;
    // The values fit in floats if floats can tell 256 levels apart across their range.
    const double span = numbers.seen.high - numbers.seen.low,
                 largest = std::max(-numbers.seen.low, numbers.seen.high);
    const double spacing = std::max<double>(std::ldexp(FLT_EPSILON, std::ilogb(largest)), FLT_MIN);
    units.fits_float = largest < FLT_MAX && units.scale < FLT_MAX && (span == 0 || span >= 256 * spacing);
    return units;
}

bool is_translucent(const ImageView& image) {
    return image.channels == 4 && !image.is_data && !image.is_opaque &&
           image.any_row([](std::span<const float> row) {
               for (std::size_t i = 3; i < row.size(); i += 4)
                   if (row[i] > 0 && row[i] < 1) return true;
               return false;
           });
}

/// Dots per inch are a setting for printing, not a measurement, and neither is a resolution without a unit.
PixelSize pixel_size_of(const Calibration& calibration) {
    const std::string& unit = calibration.unit;
    if (unit.empty() || unit == "inch" || calibration.pixel_width <= 0 || calibration.pixel_height <= 0)
        return {};
    return {calibration.pixel_width, calibration.pixel_height,
            is_in_word_list(unit, "micron um \\u00B5m") ? "µm" : unit};
}

Input input_of(const std::string& name, OpenedMedia opened) {
    DecodedImage& first = opened.first;
    const Units units = units_of(first);
    // Later frames and channels arrive as floats with alpha, so the first one keeps that form too.
    const bool has_more = opened.frame_source || opened.stack;
    ImageHandle image = first.samples;
    if (!image) image = has_more ? ImageHandle(std::move(first.image)) : narrowed(std::move(first.image));
    if (!has_more) image = with_opacity_known(image);
    return {name,  image,        opened.frame_source,   first.notes, first.description,
            units, opened.stack, is_translucent(*image)};
}

}  // namespace

std::size_t Input::channels() const {
    return stack ? stack->layout.channels() : 1;
}

Input read_input(const std::string& path, const ReadOptions& options) {
    Input input = input_of(path, open_media(path, options));
    input.is_part = options.page || !options.channel.empty() || !options.column.empty();
    return input;
}

Input camera_input(const std::string& name) {
    return input_of("camera " + name, open_camera(name));
}

Input borrowed_input(const ImageView& array, std::string name) {
    return {.name = std::move(name),
            .image = ImageHandle::borrowing(array),
            .is_translucent = is_translucent(array)};
}

const std::string& pipeline_for(const Input& input, const Catalogue& catalogue) {
    const Catalogue::Defaults& defaults = catalogue.defaults();
    if (input.is_picture() || input.image->channels != 1) return defaults.for_picture;
    return input.is_series() ? defaults.for_series : defaults.for_grid;
}

InputShape shape_as(const Input& input, InputKind kind) {
    const Size size = input.image->size;
    const Format format = float_format(input.image->channels, input.image->is_data);
    const PixelSize pixel_size = pixel_size_of(input.description.calibration);
    if (const auto& integers = input.image->integers;
        kind == InputKind::Any && integers && !input.frame_source)
        return {size,      format, input.units, nullptr, integers->is_signed ? Format::Int : Format::Uint,
                pixel_size};
    const StoredNumbers& numbers = input.description.numbers;
    const bool rounds_integers = input.image->integers || numbers.has_rounded_integers;
    if (kind == InputKind::Any)
        return {size, format, input.units, nullptr, {}, pixel_size, rounds_integers && input.frame_source};
    if (is_data(format))
        throw Error("{} has {}, and this pipeline takes one channel; `channel` or `magnitude` gives that",
                    input.name, in_words(format));
    if (kind == InputKind::Grid) return {size, Format::Float, input.units, nullptr, {}, pixel_size};
    if (!input.is_series())
        throw Error("{}: this pipeline takes a series, which is one row or one column, and this is {}x{}",
                    input.name, size.width, size.height);
    const auto& series = input.description.series;
    if (series && series->error) throw Error("{}: {}", input.name, series->error->what());
    if (!series || series->rows.empty())
        return {{series ? size.height : size.width * size.height, 1}, Format::Float, input.units, series};
    const auto length = static_cast<int>(series->rows.size());
    // Later frames are uploaded unchanged, so their rows cannot be reordered.
    if (input.frame_source && (size != Size{1, length} || !std::ranges::is_sorted(series->rows)))
        throw Error("{}: numbered tables can be plotted only if their rows are in the order of their x",
                    input.name);
    return {{length, 1}, Format::Float, input.units, series};
}

Input test_picture(Size size) {
    Image image{size, 4, 8};
    image.values.reserve(4 * size.area());
    std::minstd_rand random;
    const auto noisy = [&](double level) {
        return static_cast<float>(0.8 * level + static_cast<double>(random() % 52) / 255);
    };
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            image.values.insert(image.values.end(),
                                {noisy((x + 0.5) / size.width), noisy((y + 0.5) / size.height),
                                 noisy((x / 24 + y / 24) % 2), 1.0f});
    return {"test picture", ImageHandle(std::move(image))};
}

}  // namespace cleave
