#include "media/image/webp.hpp"

#include <webp/demux.h>

#include "media/decoding.hpp"
#include "media/metadata/attachments.hpp"
#include "media/metadata/orientation.hpp"
#include "media/selection.hpp"

namespace cleave {
namespace {

/// Decodes a WebP's frames in order, treating a still as a one-frame animation. It borrows the bytes.
class WebpDecoder {
public:
    explicit WebpDecoder(std::string_view bytes) {
        require_bytes(std::size_t{8} + load<std::uint32_t>(&bytes[4], std::endian::little), bytes.size());
        const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
        require(WebPGetInfo(data.bytes, data.size, &size_.width, &size_.height) != 0);
        checked_size(size_.width, size_.height);
        decoder_.reset(WebPAnimDecoderNew(&data, nullptr));
        require(decoder_ != nullptr);
        orientation_ = orientation_in(chunk("EXIF"));
    }

    /// Decodes the next frame. The pixels are valid until the next call.
    const std::uint8_t* advance() {
        std::uint8_t* rgba = nullptr;
        int ends_ms = 0;
        require(WebPAnimDecoderGetNext(decoder_.get(), &rgba, &ends_ms) != 0);
        return rgba;
    }

    Image next() {
        const std::uint8_t* rgba = advance();
        return upright(
            assemble_image(size_, 4, 8, [&](std::size_t i) { return static_cast<float>(rgba[i]) / 255; }),
            orientation_);
    }

    /// Returns the chunk with that name, or an empty view if there is none.
    std::string_view chunk(const char* name) const {
        WebPChunkIterator found;
        if (WebPDemuxGetChunk(demuxer(), name, 1, &found) == 0) return {};
        return {reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size};
    }

    /// Returns each frame's duration in milliseconds.
    std::vector<int> durations() const {
        constexpr int shortest = 11, in_place_of_shorter = 100;  // Browsers do the same.
        std::vector<int> all;
        WebPIterator frame;
        for (int more = WebPDemuxGetFrame(demuxer(), 1, &frame); more != 0; more = WebPDemuxNextFrame(&frame))
            all.push_back(frame.duration < shortest ? in_place_of_shorter : frame.duration);
        return all;
    }

private:
    static void require(bool ok) {
        if (!ok) throw Error("it is a damaged WebP");
    }

    const WebPDemuxer* demuxer() const { return WebPAnimDecoderGetDemuxer(decoder_.get()); }

    std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder_{nullptr,
                                                                                WebPAnimDecoderDelete};
    Size size_;
    int orientation_ = 1;
};

FrameTiming timing_of_durations(const std::vector<int>& milliseconds) {
    FrameTiming timing{.tick = {1, 1000}};
    std::int64_t total = 0;
    for (const int duration : milliseconds) timing.stamps.push_back(std::exchange(total, total + duration));
    timing.rate = {1000 * std::ssize(milliseconds), total};
    const bool is_steady = std::ranges::min(milliseconds) == std::ranges::max(milliseconds);
    return is_steady ? FrameTiming{{1000, milliseconds[0]}} : timing;
}

class WebpAnimation : public FrameSource {
public:
    WebpAnimation(const InputFile& file, const Image& first, std::string channel)
        : bytes_(file.read(0, file.size())), channel_(std::move(channel)) {
        const std::vector<int> durations = WebpDecoder(bytes_).durations();
        files = {file.path().string()};
        size = first.size;
        packing = {Packing::Samples::Float, first.channels};
        frames = frames_per_seek_ = static_cast<int>(durations.size());
        timing = timing_of_durations(durations);
        last_frame_s = durations.back() / 1000.0;
    }

    std::unique_ptr<FrameStream> frames_from(int first) const override {
        return std::make_unique<Stream>(*this, first);
    }

private:
    struct Stream : FrameStream {
        Stream(const WebpAnimation& of, int first) : animation(of), decoder(of.bytes_), wanted(first) {}

        std::optional<Frame> next() override {
            if (wanted >= animation.frames) return std::nullopt;
            return with_file_context("read", animation.files[0], [this] {
                // Each frame is drawn over the previous one, so none can be skipped.
                for (; decoded_count < wanted; ++decoded_count) decoder.advance();
                decoded_count = ++wanted;
                const std::string& channel = animation.channel_;
                return Frame::of(channel.empty() ? decoder.next() : channel_of(decoder.next(), channel));
            });
        }

        const WebpAnimation& animation;
        WebpDecoder decoder;
        int wanted, decoded_count = 0;
    };

    std::string bytes_, channel_;
};

}  // namespace

bool is_webp(std::string_view head) {
    return head.starts_with("RIFF") && head.size() >= 12 && head.substr(8, 4) == "WEBP";
}

DecodedImage decode_webp(std::string_view bytes) {
    WebpDecoder decoder(bytes);
    DecodedImage decoded{decoder.next()};
    const auto chunk = [&](const char* name) { return std::string(decoder.chunk(name)); };
    attach(decoded,
           {.metadata = {chunk("EXIF"), chunk("XMP ")}, .profile = chunk("ICCP"), .is_upright = true});
    return decoded;
}

std::shared_ptr<const FrameSource> webp_animation(const InputFile& file, const Image& first,
                                                  const std::string& channel) {
    const auto animation = std::make_shared<WebpAnimation>(file, first, channel);
    return animation->frames > 1 ? animation : nullptr;
}

}  // namespace cleave
