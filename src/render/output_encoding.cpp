#include "render/output_encoding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "media/pixels/plain_numbers.hpp"

namespace cleave {
namespace {

bool holds_only_floats(OutputFormat format) {
    return format == OutputFormat::Npy || is_linear_light(format);
}

/// Returns whether the result is plain numbers. Computed colours count as a picture, unless they are a
/// simulation's state.
bool is_made_of_numbers(const Graph& graph) {
    const Node& result = graph.back();
    return result.format == Format::Float || !result.is_computed() || result.next() ||
           std::ranges::count(graph, graph.size() - 1, &Node::next) > 0;
}

int depth_of(const OutputContext& context) {
    const RenderOptions& options = context.options;
    const auto& inputs = context.request.inputs;
    if (options.depth || holds_only_floats(options.format())) return options.depth.value_or(32);
    const Graph& graph = context.prepared.graph;
    if (file_kind(options, context.request) == FileKind::Values && graph.back().format != Format::Rgba8 &&
        (is_made_of_numbers(graph) || (!inputs.empty() && inputs[0].image->depth == 0)))
        return 32;
    int depth = 8;
    for (const Input& input : inputs) depth = std::max(depth, input.image->depth);
    return depth;
}

StoredNumbers numbers_of(const OutputContext& context) {
    const Units& units = context.prepared.graph.back().units;
    const RenderOptions& options = context.options;
    const auto refuse = [&](std::string_view why) {
        throw Error("cannot write {}: {}", options.output.with(options.start), why);
    };
    if (context.request.file != FileKind::Values || is_integer_format(context.prepared.graph.back().format))
        return {};
    StoredNumbers numbers{.offset = units.offset, .scale = units.scale};
    if (units.input) numbers = context.request.inputs[*units.input].description.numbers;
    if (units.input && numbers.has_rounded_integers && options.depth != 32)
        refuse(fmt::format(
            "{} has whole numbers that span more than 2^24, which the 32-bit floats that kernels use "
            "cannot all tell apart; --depth 32 writes them rounded",
            context.request.inputs[*units.input].name));
    if (units.input && numbers.outliers_hide_variation && options.depth != 32)
        refuse(fmt::format(
            "{} runs from {} to {}, and most of its values differ by less than 32-bit floats can then tell; "
            "name a value that stands for no data with --missing, or write them rounded with --depth 32",
            context.request.inputs[*units.input].name, numbers.seen.low, numbers.seen.high));
    if (!is_linear_light(options.format())) return numbers;
    if (units.is_shifted() && !units.fits_float)
        refuse("32-bit floats cannot hold these values; .npy and .tif can");
    return {};
}

/// Returns the first input's calibration. It is dropped if a stage has changed the size by any means other
/// than resampling the whole picture.
Calibration calibration_of(const OutputContext& context) {
    const Graph& graph = context.prepared.graph;
    const auto reframes = [&](const Node& node) {
        return !node.inputs.empty() && node.size != graph[node.inputs[0]].size &&
               !(node.is_computed() && node.call().stage->name == context.catalogue.defaults().resize);
    };
    if (context.request.inputs.empty()) return {};
    const Calibration& given = context.request.inputs[0].description.calibration;
    if (std::ranges::none_of(graph, reframes)) return given;
    // Dots per inch are a setting for printing, not a measurement, so they are kept at any size.
    return given.unit == "inch"
               ? Calibration{graph.back().size, given.pixel_width, given.pixel_height, given.unit}
               : Calibration{};
}

}  // namespace

FileKind file_kind(const RenderOptions& options, const Request& request) {
    if (options.format() != OutputFormat::Tiff)
        return holds_only_floats(options.format()) ? FileKind::Values : FileKind::Picture;
    const auto has_floats = [](const Input& input) { return input.image->depth == 0; };
    const bool holds_floats = options.depth
                                  ? options.depth == 32
                                  : request.inputs.empty() || std::ranges::any_of(request.inputs, has_floats);
    return holds_floats ? FileKind::Values : FileKind::Picture;
}

bool keeps_plain_numbers(const RenderOptions& options) {
    if (options.format() == OutputFormat::Tiff) return options.depth.value_or(32) == 32;
    return holds_only_floats(options.format());
}

Encoding encoding_of(const OutputContext& context) {
    Encoding encoding{depth_of(context), context.options.quality};
    ImageDescription& description = encoding.description;
    if (!context.request.inputs.empty()) description = context.request.inputs[0].description;
    description.colour = context.prepared.colour.value_or(ColourSpace{});
    description.calibration = calibration_of(context);
    description.numbers = numbers_of(context);
    encoding.keeps_location = context.options.keeps_location;
    return encoding;
}

Image for_file(const OutputContext& context, Image image, const FrameInputs& frame_inputs) {
    if (!keeps_plain_numbers(context.options)) image.integers.reset();
    image.depth = context.prepared.colour && !is_plain_numbers(image) ? 8 : 0;
    const OutputFormat format = context.options.format();
    if (const Units& units = context.prepared.graph.back().units;
        units.is_shifted() && is_linear_light(format) && !image.integers)
        for (std::size_t i = 0; i < image.values.size(); ++i)
            if (image.channels == 1 || image.is_data || i % 4 != 3)
                image.values[i] = static_cast<float>(units.true_value(image.values[i]));
    if (format == OutputFormat::Hdr && image.depth == 0 && !image.is_data &&
        finite_range(image.values).low < 0)
        throw Error("cannot write {}: a Radiance file holds no negative values; .exr, .tif and .npy do",
                    context.options.output.with(static_cast<int>(frame_inputs.frame)));
    return image;
}

void ClampCounter::add(const Image& image) {
    if (holds_only_floats(context_.options.format()) || is_plain_numbers(image) || depth_of(context_) == 32)
        return;
    outside_ += std::ranges::count_if(image.values, [](float v) { return v < 0 || v > 1; });
    total_ += image.size.area() * std::min(image.channels, 3);
}

void ClampCounter::warn(Strings& warnings) const {
    if (2 * outside_ > total_)
        warnings.push_back(fmt::format(
            "most values in {} are outside 0..1, and so clamped; end the chain with levels or colormap, or "
            "write .npy",
            context_.options.output.with(context_.first)));
}

Image render_checking_range(const OutputContext& context, FrameInputs frame_inputs, Strings& warnings) {
    Image image =
        for_file(context, context.prepared.run.render(frame_inputs, context.request.stop), frame_inputs);
    if (context.notes.empty()) context.notes = context.prepared.run.notes();
    ClampCounter clamped(context);
    if (std::cmp_equal(frame_inputs.frame, context.first)) clamped.add(image);
    clamped.warn(warnings);
    return image;
}

}  // namespace cleave
