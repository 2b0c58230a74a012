#include "engine/destination.hpp"

#include <algorithm>
#include <cmath>

#include "compute/frames.hpp"
#include "engine/backlog.hpp"
#include "media/clip_writer.hpp"
#include "media/decoding.hpp"
#include "media/media.hpp"
#include "media/tiff.hpp"

namespace cleave {
namespace {

OutputFormat format_of(const Order& order) {
    return output_format(order.output.with(0));
}

bool writes_stack(const Order& order, const Footage* footage) {
    return format_of(order) == OutputFormat::Tiff && !order.output.is_numbered() && footage != nullptr &&
           footage->is_stack;
}

int depth_of(const Delivery& delivery) {
    const auto& inputs = delivery.request.inputs;
    if (delivery.order.depth || inputs.empty()) return delivery.order.depth.value_or(8);
    const bool stays_deep = inputs[0].is_deep && format_of(delivery.order) == OutputFormat::Tiff &&
                            delivery.prepared.run.result().layout.format != Format::Rgba8;
    return stays_deep ? 32 : std::max(8, inputs[0].image->depth);
}

/// The first input's, unless a stage has changed the size by other means than resampling the whole.
Calibration calibration_of(const Delivery& delivery) {
    const Graph& graph = delivery.prepared.graph;
    const auto reframes = [&](const Node& node) {
        return !node.inputs.empty() && node.size != graph[node.inputs[0]].size &&
               node.stage->name != delivery.catalogue.defaults().resize;
    };
    return delivery.request.inputs.empty() || std::ranges::any_of(graph, reframes)
               ? Calibration{}
               : delivery.request.inputs[0].calibration;
}

bool is_mostly_clamped(const Image& image) {
    const auto outside = std::ranges::count_if(image.values, [](float v) { return v < 0 || v > 1; });
    return 2 * static_cast<std::size_t>(outside) > image.size.area() * std::min(image.channels, 3);
}

/// Runs a frame, and warns if the file cannot hold most of the first.
Image render_checking_range(const Delivery& delivery, Moment moment, Names& warnings) {
    Image image = delivery.prepared.run.render(moment, delivery.request.stop);
    const OutputFormat format = format_of(delivery.order);
    const bool clamps = format != OutputFormat::Npy && format != OutputFormat::Hdr &&
                        (format != OutputFormat::Tiff || depth_of(delivery) != 32);
    if (std::cmp_equal(moment.frame, delivery.first) && clamps && is_mostly_clamped(image))
        warnings.push_back(fmt::format(
            "most values in {} are outside 0..1, and so clamped; end the chain with levels or colormap, or "
            "write .npy",
            delivery.order.output.with(delivery.first)));
    return image;
}

class Stills : public Destination {
public:
    Stills(const Delivery& delivery, Names& warnings)
        : delivery_(delivery),
          depth_(depth_of(delivery)),
          calibration_(calibration_of(delivery)),
          warnings_(warnings) {}

    void take(Moment moment) override {
        const std::string name =
            files_.emplace_back(delivery_.order.output.with(static_cast<int>(moment.frame)));
        backlog_.add([this, name, image = render_checking_range(delivery_, moment, warnings_)] {
            write_image(name, image, depth_, calibration_);
        });
    }

    Names finish() override {
        backlog_.finish();
        return files_;
    }

private:
    Delivery delivery_;
    int depth_;
    Calibration calibration_;
    Names& warnings_;
    Names files_;
    Backlog backlog_;
};

class Stack : public Destination {
public:
    Stack(const Delivery& delivery, Names& warnings)
        : delivery_(delivery), warnings_(warnings), draft_(delivery.order.output.with(0)) {
        const BufferLayout& layout = delivery.prepared.run.result().layout;
        const int depth = depth_of(delivery),
                  channels = layout.format == Format::Float ? (depth == 32 ? 1 : 2) : 4;
        const std::size_t most_bytes = layout.size.area() * channels * depth / 8 * delivery.count;
        naming_file("write", draft_.path(), [&] {
            writer_ = std::make_unique<TiffWriter>(draft_, depth, calibration_of(delivery), most_bytes);
        });
    }

    void take(Moment moment) override {
        backlog_.add([this, image = render_checking_range(delivery_, moment, warnings_)] {
            naming_file("write", draft_.path(), [&] { writer_->add_page(image); });
        });
    }

    Names finish() override {
        backlog_.finish();
        writer_.reset();
        draft_.commit();
        return {draft_.path().string()};
    }

private:
    Delivery delivery_;
    Names& warnings_;
    Draft draft_;
    std::unique_ptr<TiffWriter> writer_;
    Backlog backlog_;
};

/// 29.97 and its kin stand for television's 30000/1001.
Ratio rate_of(double fps) {
    const std::int64_t whole = std::llround(fps * 1.001);
    if (whole >= 15 && std::abs(fps - static_cast<double>(whole) / 1.001) < 0.001)
        return {1000 * whole, 1001};
    return {std::llround(fps * 1000), 1000};
}

Clip clip_of(const Delivery& delivery, Names& warnings) {
    Clip clip{.size = delivery.prepared.run.plan().size, .first = delivery.first};
    if (const Footage* footage = delivery.footage) {
        clip.timing = footage->timing;
        clip.sound = footage->sound;
        if (delivery.first + delivery.count < footage->frames)
            clip.sound_frames = delivery.count;
        else
            clip.last_frame_s = footage->last_frame_s;
        const auto aspect = [](Size size) { return static_cast<double>(size.width) / size.height; };
        if (std::abs(aspect(clip.size) / aspect(footage->size) - 1) < 0.01)
            clip.pixel_aspect = footage->pixel_aspect;
    }
    if (const auto fps = delivery.order.fps; fps && std::abs(*fps / clip.timing.rate.value() - 1) > 1e-4) {
        clip.timing = {rate_of(*fps)};
        clip.last_frame_s = 0;
        if (std::exchange(clip.sound, std::nullopt))
            warnings.emplace_back("the sound is left out, as --fps changes the video's speed");
    }
    if (format_of(delivery.order) != OutputFormat::Gif &&
        clip.last_frame_s > 0.5 + 1 / clip.timing.rate.value())
        warnings.push_back(
            fmt::format("the last frame's pause of {:.3g} s is kept only in a GIF", clip.last_frame_s));
    if (format_of(delivery.order) == OutputFormat::Gif && clip.timing.rate.value() > 50 && delivery.count > 1)
        warnings.emplace_back(
            "players slow down a GIF of more than 50 frames a second; use --fps 50 or less");
    return clip;
}

class Video : public Destination {
public:
    Video(const Delivery& delivery, Names& warnings)
        : delivery_(delivery),
          warnings_(warnings),
          name_(delivery.order.output.with(delivery.first)),
          writer_(name_, clip_of(delivery, warnings)),
          tap_(delivery.executor, delivery.catalogue, delivery.prepared.run, writer_.size(),
               writer_.packing()) {
        if (const Size size = writer_.size(); size != delivery.prepared.run.plan().size)
            warnings.push_back(fmt::format(
                "H.264 needs even sides, so the edge is repeated to make {}x{}; .webm takes any size",
                size.width, size.height));
    }

    void take(Moment moment) override {
        if (std::cmp_equal(moment.frame, delivery_.first)) {
            render_checking_range(delivery_, moment, warnings_);
            moment.steps = 0;
        }
        backlog_.add([this, coming = tap_.take(moment)] {
            coming->event.wait();
            writer_.add(coming->frame);
        });
    }

    Names finish() override {
        backlog_.finish();
        writer_.finish();
        return {name_};
    }

private:
    Delivery delivery_;
    Names& warnings_;
    std::string name_;
    ClipWriter writer_;
    FrameTap tap_;
    Backlog backlog_;
};

}  // namespace

bool takes_every_frame(const Order& order, const Footage* footage) {
    return order.output.is_numbered() || is_video(format_of(order)) || writes_stack(order, footage);
}

std::unique_ptr<Destination> open_destination(const Delivery& delivery, Names& warnings) {
    if (is_video(format_of(delivery.order))) {
        if (delivery.prepared.run.result().spilled)
            throw Error(
                "{} can make frames this large only in tiles, which a video cannot take; write numbered "
                "pictures, as -o frame%04d.png",
                delivery.executor.device().name);
        return std::make_unique<Video>(delivery, warnings);
    }
    if (writes_stack(delivery.order, delivery.footage)) return std::make_unique<Stack>(delivery, warnings);
    return std::make_unique<Stills>(delivery, warnings);
}

}  // namespace cleave
