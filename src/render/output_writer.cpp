#include "render/output_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "media/stack/stack.hpp"
#include "media/stack/stack_writer.hpp"

namespace cleave {
namespace {

bool is_simulation(const Request& request) {
    return request.chain.is_simulation();
}

/// Returns the input whose axes the output takes, which is the one with the most frames, and then the most
/// channels. Returns null if the output is not written as a stack.
const Input* leading_stack(const RenderOptions& options, const Request& request) {
    if (!holds_stacks(options.format())) return nullptr;
    const auto extent = [](const Input& input) {
        return std::pair{input.stack->layout.frames(), input.channels()};
    };
    const Input* leader = nullptr;
    for (const Input& input : request.inputs)
        if (input.stack && (leader == nullptr || extent(input) > extent(*leader))) leader = &input;
    if (leader == nullptr) return nullptr;
    if (leader->channels() > 1) return is_simulation(request) ? nullptr : leader;
    // Numbered files that drive a simulation count as its steps, like a video's frames, and not as a stack.
    return options.output.is_numbered() || (leader->stack->is_numbered && is_simulation(request)) ? nullptr
                                                                                                  : leader;
}

void require_output_holds_channels(const RenderOptions& options, const Input& input, const Input* leader) {
    const std::size_t channels = input.channels();
    if (channels == 1 || (leader != nullptr && leader->channels() == channels)) return;
    const std::string start = fmt::format("cannot write {}: {} has {} channels",
                                          options.output.with(options.start), input.name, channels);
    if (!holds_stacks(options.format()))
        throw Error("{}; pick one with --channel, or keep all in a .tif or .npy", start);
    if (leader == nullptr) throw Error("{}, and a simulation follows one; pick it with --channel", start);
    throw Error("{} and {} has {}, so they cannot be paired", start, leader->name, leader->channels());
}

void require_output_holds_frames(const RenderOptions& options, const Input& input) {
    if (!input.frame_source || !input.stack || input.stack->is_numbered) return;
    const int frames = std::min(options.frames.value_or(INT_MAX), input.frame_source->frames - options.start);
    if (frames > 1)
        throw Error(
            "cannot write {}: it holds one picture, and {} gives {}; pick one with --page, keep all in a "
            ".tif or .npy, or number the name with %04d",
            options.output.with(0), input.name, frames);
}

}  // namespace

bool takes_every_frame(const RenderOptions& options, const Request& request) {
    const Input* leader = leading_stack(options, request);
    return options.output.is_numbered() || is_video(options.format()) ||
           (leader != nullptr && leader->frame_source);
}

bool takes_every_channel(const RenderOptions& options, const Request& request) {
    return leading_stack(options, request) != nullptr;
}

void keep_first_channel(Input& input) {
    if (input.channels() == 1) return;
    Stack first = *input.stack;
    first.layout = first.layout.part(0, first.layout.frames(), 0);
    input.stack = std::make_shared<const Stack>(std::move(first));
}

void require_output_holds_stacks(const RenderOptions& options, Request& request) {
    if (!takes_every_channel(options, request))
        for (Input& input : request.inputs)
            if (input.stack && !input.stack->layout.picture_bands.empty()) keep_first_channel(input);
    for (const Input& input : request.inputs) {
        require_output_holds_channels(options, input, leading_stack(options, request));
        // A simulation's last frame depends on all the earlier ones, so no input frame is ignored.
        if (!takes_every_frame(options, request) && !is_simulation(request))
            require_output_holds_frames(options, input);
    }
}

std::unique_ptr<OutputWriter> open_output(const OutputContext& context, Strings& warnings) {
    const RenderOptions& options = context.options;
    const Request& request = context.request;
    if (is_video(options.format())) return open_video_file(context, warnings);
    if (!takes_every_frame(options, request) && !options.frames && context.first > options.start &&
        !is_simulation(request))
        warnings.push_back(fmt::format("it has only the last of {} frames; a name with %04d takes them all",
                                       context.first + 1 - options.start));
    if (const Input* leader = leading_stack(options, request)) return open_stack(context, *leader, warnings);
    return open_stills(context, warnings);
}

}  // namespace cleave
