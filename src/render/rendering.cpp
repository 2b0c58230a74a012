#include "render/rendering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <list>
#include <span>
#include <stop_token>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "engine/checkpoint/checkpoint_file.hpp"
#include "engine/checkpoint/transfer.hpp"
#include "media/image_files.hpp"
#include "media/video/clip_writer.hpp"
#include "media/video/frame_reader.hpp"
#include "render/frame_times.hpp"
#include "render/output_encoding.hpp"
#include "render/probe_file.hpp"
#include "render/replaced_input.hpp"
#include "runtime/frame_packing.hpp"

namespace cleave {
namespace {

/// Decodes one video input, and feeds its frames to the run.
struct DecodedInput {
    DecodedInput(const OutputContext& context, std::size_t index, int first)
        : input(context.request.inputs[index]),
          reader(input.frame_source, first, false),
          feed(context.executor, context.catalogue, context.prepared.run, index,
               example_for(context, *input.frame_source)) {}

    static Frame example_for(const OutputContext& context, const FrameSource& frame_source) {
        Frame example = frame_source.example();
        example.packing.planes.keeps_excess = is_lossless_copy(context);
        return example;
    }

    /// Feeds the next frame. Returns false if there are no more.
    bool advance() {
        const auto next = reader.take();
        if (next) feed.put(next->frame);
        return next.has_value();
    }

    const Input& input;
    FrameReader reader;
    InputFeed feed;
};

/// Returns the number of frames to render, which is limited by the shortest video.
int count_frames(const RenderOptions& options, std::span<const Input> inputs, bool takes_all) {
    std::optional<int> count = options.frames;
    for (const Input& input : inputs) {
        if (!input.frame_source || input.frame_source->is_live()) continue;
        const int left = input.frame_source->frames - options.start;
        if (left <= 0)
            throw Error("--start {} is past the end of {}, whose last frame is {}", options.start, input.name,
                        input.frame_source->frames - 1);
        count = std::min(count.value_or(left), left);
    }
    const auto is_live = [](const Input& input) {
        return input.frame_source && input.frame_source->is_live();
    };
    if (!count && takes_all && std::ranges::any_of(inputs, is_live))
        throw Error("a camera never ends; say how many frames to record with --frames N");
    return count.value_or(1);
}

/// Returns whether the output keeps all of every input. If not, overwriting an input would lose frames or
/// channels, or would replace it before it has been read.
bool writes_inputs_whole(const RenderOptions& options, const Request& request) {
    if (std::ranges::any_of(request.inputs, &Input::is_part)) return false;
    if (!request.has_video()) return true;
    if (options.output.is_numbered() || options.frames || options.start > 0 ||
        !takes_every_frame(options, request))
        return false;
    const int count = count_frames(options, request.inputs, true);
    return std::ranges::all_of(request.inputs, [&](const Input& input) {
        return !input.frame_source || input.frame_source->frames == count;
    });
}

void refuse_to_replace_inputs(const RenderOptions& options, const Request& request) {
    Strings outputs = strings_of(options.output.files(), [](const auto& entry) { return entry.second; });
    outputs.push_back(options.output.with(options.start));
    const auto replaced = replaced_input(outputs, request);
    if (!replaced) return;
    const bool is_whole = writes_inputs_whole(options, request);
    if (options.overwrites_input && is_whole) return;
    throw Error("the result would replace the input {}; give it another name{}", *replaced,
                is_whole ? ", or add --overwrite-input" : "");
}

void require_options_suit_format(const RenderOptions& options) {
    using enum OutputFormat;
    const OutputFormat format = options.format();
    const auto refuse = [&](std::string_view why) {
        throw Error("cannot write {}: {}", options.output.with(options.start), why);
    };
    const bool holds_location =
        format == Png || format == Tiff || format == Jpeg || (is_video(format) && format != Gif);
    if (options.keeps_location && !holds_location) refuse("--keep-location is for JPEG, PNG, TIFF and video");
    if (is_video(format)) return;
    if (!options.codec.empty()) refuse("--codec is for video");
    if (!options.chroma.empty()) refuse("--chroma is for video");
    if (options.quality && format != Jpeg) refuse("--quality is for JPEG and video");
    if (!options.depth) return;
    const int depth = *options.depth;
    if (depth == 10 || depth == 12) refuse("a --depth of 10 or 12 is for video");
    if (const auto reason = reason_against_depth(format, depth)) refuse(*reason);
}

/// Runs the frame's simulation steps. Returns a message if a state has blown up, and otherwise an empty
/// string. States are checked every few steps, and always before the last frame.
std::string step_and_check(PlanRunner& run, const FrameInputs& frame_inputs, bool is_last,
                           const std::stop_token& stop) {
    run.step(frame_inputs, stop);
    if (is_last) run.check_states();
    return run.simulation()->history().blow_up;
}

/// The first frame to run, and the number of steps that count as taken before it.
struct StartingPoint {
    int frame;
    std::int64_t steps;
};

// Frames that are not written are skipped, unless a simulation needs them to reach the ones that are, a later
// frame looks back on them, or their probes are wanted.
StartingPoint starting_point(const OutputContext& context) {
    const PlanRunner& run = context.prepared.run;
    const Request& request = context.request;
    if (request.resumption)
        return {std::min(context.first, frame_after_checkpoint(context.options, request)),
                run.simulation()->steps()};
    // An export from the window shows the state as it is in its first frame.
    const bool is_continued = run.simulation() && run.simulation()->steps() > 0;
    const bool is_live = context.frame_source != nullptr && context.frame_source->is_live();
    const int first = context.options.probes.empty() ? context.first : context.options.start;
    const int earlier =
        std::max(run.plan().earlier_frames, run.probes() != nullptr ? run.probes()->earlier_frames() : 0);
    const int frame = is_continued || is_live ? first : run.simulation() ? 0 : std::max(0, first - earlier);
    return {frame, run.plan().steps_by(frame / frame_rate(context.options, request), frame) -
                       (is_continued ? 0 : 1)};
}

void require_probes_to_write(const Request& request) {
    if (request.chain.probes.empty())
        throw Error("--probes has nothing to write, because '{}' has no [[probe]]", request.chain.name);
    for (const Input& input : request.inputs)
        if (input.channels() > 1)
            throw Error("{} has {} channels, and --probes follows one; pick it with --channel", input.name,
                        input.channels());
}

/// Opens the file for the probes, if there is to be one, and tells the run which rows are wanted.
std::unique_ptr<ProbeFile> begin_probes(const RenderOptions& options, double rate, PlanRunner& run) {
    if (options.probes.empty()) {
        // A checkpoint holds the earlier frames that probes read, so those probes must still be computed.
        if (run.probes() != nullptr) run.probes()->begin_at(std::numeric_limits<std::int64_t>::max());
        return nullptr;
    }
    // A frame's rows are those of the steps since the frame before, so consecutive parts join up.
    const int before = options.start - 1;
    run.probes()->begin_at(run.simulation() && before >= 0 ? run.plan().steps_by(before / rate, before)
                                                           : options.start);
    return std::make_unique<ProbeFile>(options.probes, run.simulation() ? "step" : "frame",
                                       run.probes()->columns());
}

void warn_of_longer_inputs(std::span<const Input> inputs, int end, Strings& warnings) {
    for (const Input& input : inputs)
        if (input.frame_source && input.frame_source->frames > end)
            warnings.push_back(fmt::format("it ends with the shortest input, after {} of the {} frames of {}",
                                           end, input.frame_source->frames, input.name));
}

void warn_of_other_rates(const Input& lead, std::span<const Input> inputs, Strings& warnings) {
    const auto rate_of = [](const Input& input) { return input.frame_source->timing.rate.value(); };
    const auto is_timed = [](const Input& input) {
        return input.frame_source && input.frame_source->last_frame_s > 0;
    };
    for (const Input& input : inputs)
        if (is_timed(lead) && is_timed(input) && std::abs(rate_of(input) / rate_of(lead) - 1) > 1e-4)
            warnings.push_back(
                fmt::format("frames are paired by number, though {} has {:.5g} a second and {} {:.5g}",
                            lead.name, rate_of(lead), input.name, rate_of(input)));
}

}  // namespace

void require_writable(const RenderOptions& options) {
    const std::string first = options.output.with(options.start);
    require_options_suit_format(options);
    for (const std::string& file : {options.probes, options.checkpoint})
        if (!file.empty()) require_writable(std::filesystem::path(file));
    if (is_video(output_format(first)))
        return require_writable_clip(first, {options.codec, options.chroma, options.depth, options.quality});
    require_writable_image(first);
}

Request request_for_output(const RenderOptions& options, Request request) {
    refuse_to_replace_inputs(options, request);
    require_output_holds_stacks(options, request);
    if (request.resumption) require_start_after_checkpoint(options, request);
    if (!options.probes.empty()) require_probes_to_write(request);
    // A checkpoint needs the automatic ranges that probes follow, since the run that resumes it may read
    // them.
    request.probing = !options.probes.empty()      ? Probing::All
                      : options.checkpoint.empty() ? Probing::None
                                                   : Probing::Possible;
    request.sink = Sink::Native;
    request.may_tile = true;
    request.reads_bands = takes_bands(options.format());
    request.view_settings.reset();
    request.file = file_kind(options, request);
    if (options.depth.value_or(32) < 32 && !is_video(options.format()))
        request.greatest_integer = (1 << *options.depth) - 1;
    request.keeps_plain_numbers = keeps_plain_numbers(options);
    return request;
}

RenderResult render_frames(const Catalogue& catalogue, Executor& executor, const Request& request,
                           PreparedRun& prepared, const RenderOptions& options,
                           const OnProgress& on_progress) {
    if (!options.checkpoint.empty()) require_checkpoint_possible(prepared);
    const auto first_video = std::ranges::find_if(
        request.inputs, [](const Input& input) { return input.frame_source != nullptr; });
    const FrameSource* frame_source =
        first_video != request.inputs.end() ? first_video->frame_source.get() : nullptr;
    const bool takes_all = takes_every_frame(options, request),
               is_live = frame_source != nullptr && frame_source->is_live();
    const bool is_clip = is_video(output_format(options.output.with(0)));
    const int end = options.start + count_frames(options, request.inputs, takes_all);
    const auto is_wanted = [&](int frame) {
        std::error_code ignored;
        if (!takes_all && frame != end - 1) return false;
        return !options.skips_existing ||
               !std::filesystem::exists(options.output.with(is_clip ? options.start : frame), ignored);
    };
    int first = takes_all || is_live ? options.start : end - 1;
    while (first < end && !is_wanted(first) && (takes_all || !is_live)) ++first;
    RenderResult rendered;
    if (first == end) return rendered;

    if (frame_source != nullptr) warn_of_other_rates(*first_video, request.inputs, rendered.warnings);
    if (!options.frames) warn_of_longer_inputs(request.inputs, end, rendered.warnings);
    const OutputContext context{catalogue,    executor, request,     prepared,      options,
                                frame_source, first,    end - first, rendered.notes};
    const Plan& plan = prepared.run.plan();
    const double rate = frame_rate(options, request);
    const auto probe_file = begin_probes(options, rate, prepared.run);
    const auto [from, steps_before] = starting_point(context);
    std::list<DecodedInput> decoded_inputs;
    for (std::size_t i = 0; i < request.inputs.size(); ++i)
        if (request.inputs[i].frame_source) decoded_inputs.emplace_back(context, i, from);
    const auto writer = open_output(context, rendered.warnings);
    std::int64_t steps = steps_before;
    double seconds = 0;
    std::string blow_up;
    for (int frame = from; frame < end && std::ranges::all_of(decoded_inputs, &DecodedInput::advance);
         ++frame) {
        const std::int64_t before = std::exchange(steps, plan.steps_by(frame / rate, frame));
        FrameInputs frame_inputs{frame / rate, static_cast<std::uint32_t>(frame), steps - before};
        seconds = frame_inputs.time;
        if (prepared.run.simulation()) {
            blow_up = step_and_check(prepared.run, frame_inputs, frame + 1 == end, request.stop);
            if (!blow_up.empty()) break;
            frame_inputs.steps = 0;
        } else if (probe_file) {
            prepared.run.step(frame_inputs, request.stop);
        }
        if (probe_file) probe_file->add(prepared.run.probes()->take_arrived());
        if (frame >= first && is_wanted(frame)) {
            writer->write_frame(frame_inputs);
            ++rendered.frames;
        } else if (!plan.histories.empty()) {
            writer->draw_unwritten(prepared.run, frame_inputs, request.stop);
        }
        on_progress(frame + 1 - from, end - from);
    }
    if (probe_file) probe_file->add(prepared.run.probes()->take_all());
    if (!blow_up.empty()) {
        if (probe_file) probe_file->finish();
        const bool is_one_stack = !is_clip && !options.output.is_numbered();
        if (rendered.frames == 0 || is_one_stack || options.overwrites_input) throw Error("{}", blow_up);
        writer->finish();
        throw Error("{}. The first {} frame(s) are written", blow_up, rendered.frames);
    }
    if (rendered.frames == 0 && !options.skips_existing)
        throw Error("cannot read {}: it has no frame {}", first_video->name, first);
    for (DecodedInput& decoded : decoded_inputs) {
        // Reading past the last frame lets the decoder finish and report any damage.
        if (end == decoded.input.frame_source->frames) decoded.reader.take();
        if (const std::string damage = decoded.reader.damage(); !damage.empty())
            rendered.warnings.push_back(
                fmt::format("{} has damaged frames; ffmpeg says: {}", decoded.input.name, damage));
    }
    rendered.files = writer->finish();
    if (probe_file) {
        probe_file->finish();
        rendered.files.push_back(options.probes);
    }
    // The checkpoint comes last, so that it never moves past frames whose files could not be written.
    if (!options.checkpoint.empty()) {
        write_checkpoint(options.checkpoint, checkpoint_of(executor, prepared, seconds));
        rendered.files.push_back(options.checkpoint);
    }
    return rendered;
}

}  // namespace cleave
