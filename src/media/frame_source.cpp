#include "media/frame_source.hpp"

#include <algorithm>

#include "core/numbered_name.hpp"
#include "media/decoding.hpp"
#include "media/image/heif.hpp"
#include "media/image/webp.hpp"
#include "media/image_sequence.hpp"
#include "media/still_reader.hpp"
#include "media/video/ffmpeg.hpp"
#include "media/video/video.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

/// Each frame of an animated GIF has a graphic control block. Pixel data can look like one by chance, so
/// ffmpeg makes the final decision.
bool may_be_animated_gif(const InputFile& file) {
    if (file.read(0, 4) != "GIF8") return false;
    constexpr std::string_view control_block = "\x21\xf9\x04";
    const std::string bytes = file.read(0, 1 << 26);
    return bytes.find(control_block) != bytes.rfind(control_block);
}

/// An animated PNG has an 8-byte acTL chunk before its pixel data.
bool is_animated_png(const InputFile& file) {
    if (file.read(0, 4) != "\x89PNG") return false;
    const std::string head = file.read(0, 1 << 20);
    return head.find(std::string_view("\0\0\0\bacTL", 8)) < head.find("IDAT");
}

OpenedMedia open_webp(const InputFile& file, const ReadOptions& options) {
    OpenedMedia opened{decode_still(file, options)};
    opened.frame_source = webp_animation(file, opened.first.image, options.channel);
    if (const auto& clip = opened.frame_source)
        opened.first.note(
            fmt::format("{} frames at {:.5g} a second", clip->frames, clip->timing.rate.value()));
    return opened;
}

OpenedMedia open_file(const std::shared_ptr<const InputFile>& file, const ReadOptions& options) {
    const auto format = still_format(*file);
    if (holds_stacks(format)) return open_planes(file, *format, options);
    if (format == StillFormat::Webp) return open_webp(*file, options);
    const bool is_animation = format && (may_be_animated_gif(*file) || is_animated_png(*file) ||
                                         is_heif_animation(file->read(0, 1 << 16)));
    if (!format || (is_animation && has_ffmpeg())) {
        OpenedMedia video = open_video(file, options);
        if (is_animated_png(*file)) {
            const ImageDescription still = decode_still(*file, {}).description;
            video.first.description.colour = still.colour;
            video.first.description.metadata = still.metadata;
        }
        add_final_notes(std::nullopt, options, video.first);
        return video;
    }
    DecodedImage still = decode_still_samples(*file, options);
    if (is_animation) still.warn(fmt::format("took only the first frame, as {}", ffmpeg_is_missing));
    return {std::move(still)};
}

}  // namespace

double FrameTiming::seconds_at(int frame) const {
    if (stamps.empty()) return frame / rate.value();
    const int listed = std::min(frame, static_cast<int>(stamps.size()) - 1);
    return static_cast<double>(stamps[listed]) * tick.value() + (frame - listed) / rate.value();
}

int FrameTiming::frame_at(double seconds) const {
    constexpr double epsilon = 1e-6;  // Stops a frame's exact time from rounding down to the frame before.
    if (stamps.empty()) return static_cast<int>((seconds + epsilon) * rate.value());
    const auto ticks = static_cast<std::int64_t>((seconds + epsilon) / tick.value());
    return static_cast<int>(std::ranges::upper_bound(stamps, ticks) - stamps.begin()) - 1;
}

double FrameSource::seconds() const {
    return std::max(timing.seconds_at(frames), timing.seconds_at(std::max(frames - 1, 0)) + last_frame_s);
}

void FrameSource::for_each_sample(const std::function<void(int, const Frame&)>& take) const {
    constexpr std::size_t largest_kept = 1 << 25;
    const std::scoped_lock lock(mutex_);
    const int count = std::min(frames, most_samples);
    std::unique_ptr<FrameStream> stream;
    int position = 0;
    for (int i = 0; i < count; ++i) {
        const auto number = static_cast<int>(std::int64_t{frames - 1} * i / std::max(1, count - 1));
        std::optional<Frame> frame;
        if (const auto kept = samples_.find(number); kept != samples_.end()) {
            frame = kept->second;
        } else {
            if (!stream || number - position > frames_per_seek_) stream = frames_from(position = number);
            for (; position <= number; ++position) frame = stream->next();
            if (!frame) return;
            if (frame->bytes().size() <= largest_kept) samples_.emplace(number, *frame);
        }
        take(number, *frame);
    }
}

OpenedMedia open_media(const std::string& name, const ReadOptions& options) {
    std::error_code ignored;
    if (const NumberedName pattern(name); pattern.is_numbered() && !fs::exists(name, ignored))
        return open_numbered(name, options);
    if (fs::is_character_file(name, ignored) &&
        fs::canonical(name, ignored).string().starts_with("/dev/video"))
        return open_camera(name);
    const auto file = std::make_shared<const InputFile>(name, max_file_bytes);
    return with_file_context("read", name, [&] { return open_file(file, options); });
}

}  // namespace cleave
