#include "media/decoding.hpp"
#include "media/video/decoder.hpp"

namespace cleave {
namespace {

class Camera : public FrameSource {
public:
    explicit Camera(Source source) : source_(std::move(source)) {}

    std::unique_ptr<FrameStream> frames_from(int first) const override {
        return std::make_unique<Decoder>(source_, *this, first);
    }

private:
    Source source_;
};

/// A way to open a camera, and what it then gives.
struct CameraMode {
    Source source;
    Facts facts;

    explicit CameraMode(Source opened) : source(std::move(opened)), facts(probe(source)) {}

    double rate() const { return facts.ratio("r_frame_rate").value_or(Ratio{0, 1}).value(); }
    std::string size() const { return facts.text("width") + "x" + facts.text("height"); }
};

Source with_options(Source source, const Strings& options) {
    source.input.insert(source.input.end() - 2, options.begin(), options.end());  // before -i
    return source;
}

/// FFmpeg takes raw video wherever a camera has it, but USB 2 carries only 5 to 10 such frames a second in
/// HD.
CameraMode fastest_mode(const Source& device) {
    CameraMode usual(device);
    if (usual.facts.text("codec_name") != "rawvideo") return usual;
    // A camera keeps the last size that it gave, and asking for MJPEG may change that.
    usual.source = with_options(device, {"-video_size", usual.size()});
    try {
        CameraMode compressed(with_options(usual.source, {"-input_format", "mjpeg"}));
        // Raw video has lost nothing, so it wins where the rates differ only as 29.97 and 30 do.
        const bool is_faster = compressed.rate() > 1.05 * usual.rate();
        return is_faster && compressed.size() == usual.size() ? compressed : usual;
    } catch (const Error&) {
        return usual;  // it has no MJPEG
    }
}

Source source_named(const std::string& name) {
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
    const Source named = source_named(name);
    return naming_file("read", named.name, [&] {
        const auto [source, facts] = name == "test" ? CameraMode(named) : fastest_mode(named);
        const auto camera = std::make_shared<Camera>(source);
        camera->timing.rate = facts.ratio("r_frame_rate").value_or(Ratio{30, 1});
        return OpenedMedia{read_first_frame(source, facts, video_format(facts, ""), *camera), camera};
    });
}

}  // namespace cleave
