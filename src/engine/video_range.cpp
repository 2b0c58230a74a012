#include "engine/video_range.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "runtime/pixel_statistics.hpp"

namespace cleave {
namespace {

bool is_recorded(const Input& input) {
    return input.frame_source && !input.frame_source->is_live();
}

bool varies(const PlannedBuffer& buffer, const Request& request) {
    if (!buffer.input || *buffer.input >= request.inputs.size()) return false;
    const Input& input = request.inputs[*buffer.input];
    return is_recorded(input) || (request.file && input.channels() > 1);
}

PlanRunner copy_with_own_inputs(Executor& executor, const PlanRunner& run, const Request& request) {
    std::vector<DeviceImage> buffers = run.buffers();
    for (std::size_t i = 0; i < buffers.size(); ++i)
        if (varies(run.plan().buffers[i], request))
            buffers[i] = buffers[i].spilled ? DeviceImage::on_host(buffers[i].layout)
                                            : executor.allocate(buffers[i].layout);
    PlanRunner copy(executor, run.plan(), std::move(buffers), run.simulation());
    copy.set_frame_conversions(run.frame_conversions());
    return copy;
}

}  // namespace

bool VideoRangeMeter::applies(const Plan& plan, const Request& request) {
    return std::ranges::any_of(plan.buffers,
                               [&](const PlannedBuffer& buffer) { return varies(buffer, request); });
}

VideoRangeMeter::VideoRangeMeter(Executor& executor, const Catalogue& catalogue, const PlanRunner& run,
                                 const Request& request)
    : executor_(executor),
      catalogue_(catalogue),
      run_(copy_with_own_inputs(executor, run, request)),
      channels_(executor, catalogue, run_,
                request.file ? std::span(request.inputs) : std::span<const Input>()) {
    std::set<std::size_t> recorded;
    for (const PlannedBuffer& buffer : run.plan().buffers)
        if (buffer.input && varies(buffer, request) && is_recorded(request.inputs[*buffer.input]))
            recorded.insert(*buffer.input);
    for (const std::size_t index : recorded)
        sources_.emplace_back(executor, catalogue, run_, index, request.inputs[index]);
    frames_ = sources_.empty() ? 1 : sources_.front().frame_source->frames;
    for (const Source& source : sources_) frames_ = std::min(frames_, source.frame_source->frames);
}

FrameInputs VideoRangeMeter::inputs_of_frame(int frame) const {
    if (frame == 0) return {};
    return {frame / sources_.front().frame_source->timing.rate.value(), static_cast<std::uint32_t>(frame)};
}

ValueRanges VideoRangeMeter::estimate() {
    ValueRanges extremes;
    sources_.front().frame_source->for_each_sample([&](int number, const Frame& frame) {
        if (number >= frames_) return;
        sources_.front().feed.put(frame);
        for (auto other = std::next(sources_.begin()); other != sources_.end(); ++other)
            if (const auto other_frame = other->frame_source->frames_from(number)->next())
                other->feed.put(*other_frame);
        run_.enqueue(inputs_of_frame(number));
        extremes.include(measure_ranges(executor_, catalogue_, run_.result()));
    });
    return extremes;
}

bool VideoRangeMeter::advance() {
    if (done_ == frames_) return false;
    for (Source& source : sources_) {
        if (!source.reader) source.reader.emplace(source.frame_source, 0, false);
        const auto next = source.reader->take();
        if (!next) return false;
        source.feed.put(next->frame);
    }
    FrameInputs frame_inputs = inputs_of_frame(done_);
    frame_inputs.restarts = done_ == 0;
    if (const auto& simulation = run_.simulation())
        frame_inputs.steps = run_.plan().steps_by(frame_inputs.time, done_) -
                             (frame_inputs.restarts ? 0 : simulation->steps());
    for (std::size_t channel = 0; channel < channels_.channels(); ++channel) {
        channels_.put(done_, channel);
        run_.enqueue(frame_inputs);
        extremes_.include(measure_ranges(executor_, catalogue_, run_.result()));
    }
    ++done_;
    return true;
}

}  // namespace cleave
