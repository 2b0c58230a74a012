#include <memory>
#include <vector>

#include "engine/channel_feed.hpp"
#include "media/stack/stack.hpp"
#include "media/stack/stack_writer.hpp"
#include "render/output_encoding.hpp"
#include "render/work_queue.hpp"

namespace cleave {
namespace {

/// Writes stacks: one file for all the frames, or one file per frame if the name is numbered.
class StackOutputWriter : public OutputWriter {
public:
    StackOutputWriter(const OutputContext& context, const Input& leader, Strings& warnings)
        : context_(context),
          leader_(leader),
          encoding_(encoding_of(context)),
          warnings_(warnings),
          feed_(context.executor, context.catalogue, context.prepared.run, context.request.inputs),
          frames_per_file_(leader.frame_source && !context.options.output.is_numbered() ? context.count : 1) {
    }

    void write_frame(FrameInputs frame_inputs) override {
        const auto channels = std::make_shared<std::vector<Image>>();
        for (std::size_t channel = 0; channel < feed_.channels(); ++channel) {
            feed_.put(frame_inputs.frame, channel);
            channels->push_back(render_checking_range(context_, frame_inputs, warnings_));
        }
        work_queue_.add([this, frame = static_cast<int>(frame_inputs.frame), channels] {
            if (!writer_ || context_.options.output.is_numbered()) begin_file(frame);
            writer_->add_frame(*channels);
            if (frames_per_file_ == 1) writer_->finish();
        });
    }

    void draw_unwritten(PlanRunner& run, const FrameInputs& frame_inputs,
                        const std::stop_token& stop) override {
        for (std::size_t channel = 0; channel < feed_.channels(); ++channel) {
            feed_.put(frame_inputs.frame, channel);
            run.enqueue(frame_inputs, nullptr, stop);
        }
    }

    Strings finish() override {
        work_queue_.finish();
        if (frames_per_file_ > 1) writer_->finish();
        return files_;
    }

private:
    void begin_file(int frame) {
        writer_ = std::make_unique<StackWriter>(
            files_.emplace_back(context_.options.output.with(frame)),
            leader_.stack->layout.part(leader_.frame_source ? frame : 0, frames_per_file_), encoding_);
    }

    OutputContext context_;
    const Input& leader_;
    Encoding encoding_;
    Strings& warnings_;
    ChannelFeed feed_;
    int frames_per_file_;
    Strings files_;
    std::unique_ptr<StackWriter> writer_;
    WorkQueue work_queue_;
};

}  // namespace

std::unique_ptr<OutputWriter> open_stack(const OutputContext& context, const Input& leader,
                                         Strings& warnings) {
    return std::make_unique<StackOutputWriter>(context, leader, warnings);
}

}  // namespace cleave
