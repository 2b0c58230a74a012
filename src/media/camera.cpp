#include "media/decoder.hpp"
#include "media/decoding.hpp"

namespace cleave {
namespace {

class Camera : public Footage {
public:
    explicit Camera(Source source) : source_(std::move(source)) {}

    std::unique_ptr<FrameStream> frames_from(int first) const override {
        return std::make_unique<Decoder>(source_, *this, first);
    }

private:
    Source source_;
};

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

Opened open_camera(const std::string& name) {
    const Source source = source_named(name);
    return naming_file("read", source.name, [&] {
        const Facts facts = probe(source);
        const auto camera = std::make_shared<Camera>(source);
        camera->timing.rate = facts.ratio("r_frame_rate").value_or(Ratio{30, 1});
        return Opened{read_first_frame(source, facts, *camera), camera};
    });
}

}  // namespace cleave
