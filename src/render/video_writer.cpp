#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "media/colour/conversion.hpp"
#include "media/stack/stack.hpp"
#include "media/video/clip_writer.hpp"
#include "media/video/video.hpp"
#include "render/output_encoding.hpp"
#include "render/work_queue.hpp"
#include "runtime/frame_packing.hpp"

namespace cleave {
namespace {

/// Returns the frame rate as a ratio. Rates such as 29.97 stand for the exact television rates, such as
/// 30000/1001.
Ratio rate_of(double fps) {
    const std::int64_t whole = std::llround(fps * 1.001);
    if (whole >= 15 && std::abs(fps - static_cast<double>(whole) / 1.001) < 0.001)
        return {1000 * whole, 1001};
    return {std::llround(fps * 1000), 1000};
}

bool has_transparency(const ImageView& image) {
    return image.any_row([&](std::span<const float> row) {
        for (std::size_t i = 0; i < row.size(); ++i)
            if (std::isnan(row[i]) || (image.channels == 4 && i % 4 == 3 && row[i] < 0.999f)) return true;
        return false;
    });
}

/// Returns whether a stack that starts opaque has a transparent frame later. This may read every frame.
bool becomes_transparent(const OutputContext& context) {
    const Request& request = context.request;
    const auto& inputs = request.inputs;
    if (inputs.empty() || !inputs[0].stack || !inputs[0].frame_source || inputs[0].image->channels != 4 ||
        has_transparency(*inputs[0].image))
        return false;
    // The search starts at the last frame, where a fade-out is found soonest.
    bool is_found = false;
    for (int done = 1; done <= context.count && !is_found; ++done) {
        if (request.stop.stop_requested()) throw Cancelled{};
        is_found = has_transparency(inputs[0].stack->read(context.first + context.count - done, 0));
        if (request.on_measuring) request.on_measuring(is_found ? context.count : done, context.count);
    }
    return is_found;
}

/// Returns the input video's format. Any other input gives RGB, with 8 bits only if the frames had no more to
/// begin with.
VideoFormat wanted_format(const OutputContext& context, const OutputFrameTraits& result, bool fades) {
    const SourceVideo* original = source_video_of(context.frame_source);
    if (original != nullptr && !original->format.codec.empty()) {
        VideoFormat format = original->format;
        // Changing the height mixes the two fields, so the result is no longer interlaced.
        if (result.size.height != context.frame_source->size.height) format.planes.is_interlaced = false;
        return format;
    }
    const auto& inputs = context.request.inputs;
    const ImageView* input = inputs.empty() ? nullptr : &*inputs[0].image;
    const bool is_shallow = (input != nullptr && input->depth == 8) ||
                            context.prepared.run.result().layout.format == Format::Rgba8;
    return {.planes = {.model = Planes::Model::Rgb,
                       .bits = is_shallow ? 8 : 16,
                       .has_alpha = fades || (result.is_transparent && input != nullptr &&
                                              input->channels == 4 && has_transparency(*input))}};
}

VideoFormat format_of(const OutputContext& context, const Image& first, const ColourSpace& colour) {
    const RenderOptions& options = context.options;
    const VideoChoices choices{options.codec, options.chroma, options.depth, options.quality};
    const bool fades =
        first.channels == 4 && may_keep_alpha(options.format(), choices) && becomes_transparent(context);
    const OutputFrameTraits result{first.size, colour, first.channels == 1, fades || has_transparency(first)};
    return nearest_format(wanted_format(context, result, fades), result, options.format(), choices);
}

/// Returns the sound, subtitles and tags to copy from the input video, and warns about any that are left out.
std::optional<VideoExtras> extras_of(const OutputContext& context, bool changes_speed, Strings& warnings) {
    const SourceVideo* original = source_video_of(context.frame_source);
    if (original == nullptr || context.options.format() == OutputFormat::Gif) return std::nullopt;
    VideoExtras extras = original->extras;
    if (changes_speed) {
        if (!extras.sound.empty())
            warnings.emplace_back("the sound is left out, as --fps changes the video's speed");
        if (!extras.subtitles.empty() || extras.has_chapters || !extras.timecode.empty())
            warnings.emplace_back(
                "subtitles, chapters and timecode are left out, as --fps changes the video's speed");
        return VideoExtras{.file = extras.file,
                           .has_tags = extras.has_tags,
                           .location_tags = extras.location_tags,
                           .location = extras.location};
    }
    // In MOV and MP4 files, a timecode is a track that counts frames at a constant rate.
    const bool needs_steady_rate =
        context.options.format() == OutputFormat::Mov || context.options.format() == OutputFormat::Mp4;
    if (needs_steady_rate && !context.frame_source->timing.stamps.empty() &&
        !std::exchange(extras.timecode, "").empty())
        warnings.emplace_back("the timecode is left out, as the frame rate varies; .mkv keeps it");
    if (const std::size_t lost = drop_unsupported_subtitles(extras, context.options.format()); lost > 0)
        warnings.push_back(fmt::format(
            "left out {} track(s) of subtitles that such a file cannot hold; .mkv holds the most kinds",
            lost));
    return extras;
}

Clip clip_of(const OutputContext& context, VideoFormat format, Strings& warnings) {
    Clip clip{.size = context.prepared.run.plan().size,
              .first = context.first,
              .format = std::move(format),
              .quality = context.options.quality,
              .keeps_location = context.options.keeps_location};
    if (const FrameSource* frame_source = context.frame_source) {
        clip.timing = frame_source->timing;
        if (context.first + context.count < frame_source->frames)
            clip.frames = context.count;
        else
            clip.last_frame_s = frame_source->last_frame_s;
        const auto aspect = [](Size size) { return static_cast<double>(size.width) / size.height; };
        if (std::abs(aspect(clip.size) / aspect(frame_source->size) - 1) < 0.01)
            clip.pixel_aspect = frame_source->pixel_aspect;
    }
    const auto fps = context.options.fps;
    const bool changes_speed = fps && std::abs(*fps / clip.timing.rate.value() - 1) > 1e-4;
    if (changes_speed) {
        clip.timing = {rate_of(*fps)};
        clip.last_frame_s = 0;
    }
    clip.extras = extras_of(context, changes_speed, warnings);
    if (context.options.format() != OutputFormat::Gif &&
        clip.last_frame_s > 0.5 + 1 / clip.timing.rate.value())
        warnings.push_back(
            fmt::format("the last frame's pause of {:.3g} s is kept only in a GIF", clip.last_frame_s));
    if (context.options.format() == OutputFormat::Gif && clip.timing.rate.value() > 50 && context.count > 1)
        warnings.emplace_back(
            "players slow down a GIF of more than 50 frames a second; use --fps 50 or less");
    if (const SourceVideo* original = source_video_of(context.frame_source);
        original != nullptr && original->format.planes.is_interlaced && !clip.format.planes.is_interlaced)
        warnings.emplace_back(
            "it is progressive, with both fields woven into each frame; h264, prores and ffv1 keep the "
            "fields at the input's height");
    if (const Size size = encodable_size(clip.format, clip.size); size != clip.size)
        warnings.push_back(
            fmt::format("{} needs even sides, so the edge is repeated to make {}x{}; .webm takes any size",
                        clip.format.codec, size.width, size.height));
    return clip;
}

/// Renders frames, packs them into the video's pixel format, and passes them to the ClipWriter.
class ClipEncoder {
public:
    /// `first` is the result's first frame, and `colour` is the colour space of every frame.
    ClipEncoder(const OutputContext& context, const std::string& name, const Clip& clip, const Image& first,
                ColourSpace colour)
        : run_(context.prepared.run),
          stop_(context.request.stop),
          from_(std::move(colour)),
          to_(clip.format.colour()),
          writer_(name, clip),
          packer_(context.executor, context.catalogue,
                  from_ == to_          ? run_.result().layout.format
                  : first.channels == 1 ? Format::Float
                                        : Format::Float4,
                  writer_.size(), packing_for(context)) {}

    void write_frame(FrameInputs frame_inputs) {
        work_queue_.add([this, pending = from_ == to_ ? packer_.take(run_, frame_inputs)
                                                      : packer_.take(converted(frame_inputs))] {
            pending->event.wait();
            writer_.add(pending->frame);
        });
    }

    void finish() {
        work_queue_.finish();
        writer_.finish();
    }

private:
    Packing packing_for(const OutputContext& context) const {
        Packing packing = writer_.packing();
        packing.planes.keeps_excess = is_lossless_copy(context);
        return packing;
    }

    Image converted(FrameInputs frame_inputs) {
        Image image = run_.render(frame_inputs, stop_);
        convert_colour(image, from_, to_);
        return image;
    }

    PlanRunner& run_;
    std::stop_token stop_;
    ColourSpace from_, to_;
    ClipWriter writer_;
    FramePacker packer_;
    WorkQueue work_queue_;
};

/// Writes a video file, whose format it chooses when the first frame arrives.
class VideoWriter : public OutputWriter {
public:
    VideoWriter(const OutputContext& context, Strings& warnings)
        : context_(context), warnings_(warnings), name_(context.options.output.with(context.first)) {}

    void write_frame(FrameInputs frame_inputs) override {
        if (!encoder_) {
            // Only a rendered frame shows whether the result needs alpha.
            const Image first = render_checking_range(context_, frame_inputs, warnings_);
            frame_inputs.steps = 0;
            const ColourSpace colour = encoding_of(context_).description.colour;
            encoder_ = std::make_unique<ClipEncoder>(
                context_, name_, clip_of(context_, format_of(context_, first, colour), warnings_), first,
                colour);
        }
        encoder_->write_frame(frame_inputs);
    }

    Strings finish() override {
        if (!encoder_) return {};
        if (context_.notes.empty()) context_.notes = context_.prepared.run.notes();
        encoder_->finish();
        return {name_};
    }

private:
    OutputContext context_;
    Strings& warnings_;
    std::string name_;
    std::unique_ptr<ClipEncoder> encoder_;
};

}  // namespace

bool is_lossless_copy(const OutputContext& context) {
    const SourceVideo* original = source_video_of(context.frame_source);
    if (original == nullptr || context.options.format() != OutputFormat::Mkv) return false;
    const auto copies = [&](const Node& node) {
        if (!node.is_computed()) return !node.is_earlier_frame();
        return node.call().stage->is_in_library() &&
               node.call().stage->name == context.catalogue.defaults().bypass;
    };
    return (context.options.codec.empty() ? original->format.codec : context.options.codec) == "ffv1" &&
           std::ranges::all_of(context.prepared.graph, copies);
}

std::unique_ptr<OutputWriter> open_video_file(const OutputContext& context, Strings& warnings) {
    return std::make_unique<VideoWriter>(context, warnings);
}

}  // namespace cleave
