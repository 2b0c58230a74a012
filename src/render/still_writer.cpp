#include <memory>
#include <string>
#include <utility>

#include "compiler/schedule/result_bands.hpp"
#include "media/image_files.hpp"
#include "media/stack/stack.hpp"
#include "render/output_encoding.hpp"
#include "render/work_queue.hpp"
#include "runtime/result_bands.hpp"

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
        if (context_.request.reads_bands && is_read_in_bands(context_.prepared.graph.back()))
            return write_in_bands(name, frame_inputs);
        work_queue_.add(
            [this, name, frame_inputs, image = render_checking_range(context_, frame_inputs, warnings_)] {
                write_image(name, image, encoding_for(frame_inputs));
            });
    }

    Strings finish() override {
        work_queue_.finish();
        return files_;
    }

private:
    Encoding encoding_for(const FrameInputs& frame_inputs) const {
        Encoding encoding = encoding_;
        const auto& inputs = context_.request.inputs;
        if (!inputs.empty() && inputs[0].stack && inputs[0].stack->metadata_of)
            encoding.description.metadata = inputs[0].stack->metadata_of(frame_inputs.frame);
        return encoding;
    }

    void write_in_bands(const std::string& name, const FrameInputs& frame_inputs) {
        PlanRunner& run = context_.prepared.run;
        ResultBands bands(context_.executor, run, frame_inputs, context_.request.stop);
        ClampCounter clamped(context_);
        const auto next = [&] {
            Image band = for_file(context_, bands.next(), frame_inputs);
            if (std::cmp_equal(frame_inputs.frame, context_.first)) clamped.add(band);
            return band;
        };
        write_image_in_bands(name, {next(), run.plan().size.height, next}, encoding_for(frame_inputs));
        if (context_.notes.empty()) context_.notes = run.notes();
        clamped.warn(warnings_);
    }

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
