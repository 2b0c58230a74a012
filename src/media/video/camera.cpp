#include "media/decoding.hpp"
#include "media/video/ffmpeg_decoder.hpp"

namespace cleave {
namespace {

/// The frames of a live camera, captured by ffmpeg.
class Camera : public FrameSource {
public:
    explicit Camera(FfmpegSource source) : source_(std::move(source)) {}

    std::unique_ptr<FrameStream> frames_from(int first) const override {
        return std::make_unique<FfmpegDecoder>(source_, *this, first);
    }

private:
    FfmpegSource source_;
};

/// One way to open a camera, with the stream properties that result.
struct CameraMode {
    FfmpegSource source;
    ProbeOutput facts;

    explicit CameraMode(FfmpegSource opened) : source(std::move(opened)), facts(probe(source)) {}

    double rate() const { return facts.ratio("r_frame_rate").value_or(Ratio{0, 1}).value(); }
    std::string size() const { return facts.text("width") + "x" + facts.text("height"); }
};

FfmpegSource with_options(FfmpegSource source, const Strings& options) {
    source.input.insert(source.input.end() - 2, options.begin(), options.end());  // The options go before -i.
    return source;
}

/// Chooses between raw video and MJPEG. FFmpeg picks raw video whenever a camera offers it, but USB 2 carries
/// only 5 to 10 raw HD frames per second.
CameraMode fastest_mode(const FfmpegSource& device) {
    CameraMode usual(device);
    if (usual.facts.text("codec_name") != "rawvideo") return usual;
    // A camera remembers the last size that it delivered, and asking for MJPEG may change that size.
    usual.source = with_options(device, {"-video_size", usual.size()});
    try {
        CameraMode compressed(with_options(usual.source, {"-input_format", "mjpeg"}));
        // Raw video is lossless, so it wins when the rates are as close as 29.97 and 30.
        const bool is_faster = compressed.rate() > 1.05 * usual.rate();
        return is_faster && compressed.size() == usual.size() ? compressed : usual;
    } catch (const Error&) {
        return usual;  // The camera has no MJPEG mode.
    }
}

FfmpegSource source_named(const std::string& name) {
    if (name == "test")
        return {"the test camera", {"-f", "lavfi", "-i", "testsrc2=size=640x360:rate=30,realtime"}};
    const bool is_number = !name.empty() && name.find_first_not_of("0123456789") == std::string::npos;
    const std::filesystem::path device = is_number ? "/dev/video" + name : name;
    if (std::error_code ignored; !std::filesystem::is_character_file(device, ignored))
        throw Error("there is no camera at {}; `ls /dev/video*` lists them, and `--camera test` needs none",
                    device.string());
    return {device.string(), {"-f", "v4l2", "-i", std::filesystem::canonical(device).string()}};
}

}  // namespace

OpenedMedia open_camera(const std::string& name) {
    const FfmpegSource named = source_named(name);
    return with_file_context("read", named.name, [&] {
        const auto [source, facts] = name == "test" ? CameraMode(named) : fastest_mode(named);
        const auto camera = std::make_shared<Camera>(source);
        camera->timing.rate = facts.ratio("r_frame_rate").value_or(Ratio{30, 1});
        return OpenedMedia{read_first_frame(source, facts, video_format(facts, ""), *camera), camera};
    });
}

}  // namespace cleave
