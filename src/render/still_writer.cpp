#include <memory>
#include <string>

#include "media/image_files.hpp"
#include "media/stack/stack.hpp"
#include "render/output_encoding.hpp"
#include "render/work_queue.hpp"

namespace cleave {
namespace {

/// Writes each frame as an image file.
class StillWriter : public OutputWriter {
public:
    StillWriter(const OutputContext& context, Strings& warnings)
        : context_(context), encoding_(encoding_of(context)), warnings_(warnings) {}

    void write_frame(FrameInputs frame_inputs) override {
        const std::string name =
            files_.emplace_back(context_.options.output.with(static_cast<int>(frame_inputs.frame)));
        work_queue_.add(
            [this, name, frame_inputs, image = render_checking_range(context_, frame_inputs, warnings_)] {
                const auto& inputs = context_.request.inputs;
                if (!inputs.empty() && inputs[0].stack && inputs[0].stack->metadata_of)
                    encoding_.description.metadata = inputs[0].stack->metadata_of(frame_inputs.frame);
                write_image(name, image, encoding_);
            });
    }

    Strings finish() override {
        work_queue_.finish();
        return files_;
    }

private:
    OutputContext context_;
    Encoding encoding_;
    Strings& warnings_;
    Strings files_;
    WorkQueue work_queue_;
};

}  // namespace

std::unique_ptr<OutputWriter> open_stills(const OutputContext& context, Strings& warnings) {
    return std::make_unique<StillWriter>(context, warnings);
}

}  // namespace cleave
