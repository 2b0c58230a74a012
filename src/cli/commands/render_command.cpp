
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "cli/commands/commands.hpp"
#include "cli/job_loading.hpp"
#include "cli/messages.hpp"
#include "cli/progress.hpp"
#include "cli/report.hpp"
#include "core/error.hpp"
#include "core/thread_pool.hpp"
#include "platform/files.hpp"
#include "render/batch.hpp"
#include "render/frame_times.hpp"

namespace cleave {
namespace {

struct RenderCommandOptions : JobOptions {
    std::string output;
    Strings each;
    /// The `output` member of these options is unused, because it differs for each file.
    RenderOptions writing;
    bool has_start = false;  ///< This is true if the user gave --start.
};

/// A Renderer renders one request after another on one device, so that kernels are built only once.
class Renderer {
public:
    Renderer(const RenderCommandOptions& options, const Catalogue& catalogue)
        : options_(options), catalogue_(catalogue), on_device_(options, catalogue) {}

    void render(Request request, const RenderOptions& writing, const OnProgress& on_progress) {
        const bool is_first = !prepared_;
        request = request_for_output(writing, std::move(request));
        request.on_measuring = [this](int done, int total) {
            progress.show(static_cast<double>(done) / total,
                          fmt::format("measuring the input, frame {} of {}", done, total));
            if (done == total && options_.each.empty()) progress.restart_estimate();
        };
        prepared_ = on_device_.engine.prepare(request);
        if (is_first) print_warnings(prepared_->warnings);
        if (prepared_->run.plan().is_tiled() && !std::exchange(has_tiled_, true))
            print_tiling_note(device().name);
        const RenderResult rendered =
            render_frames(catalogue_, on_device_.executor, request, *prepared_, writing, on_progress);
        if (!rendered.warnings.empty() || !rendered.notes.empty()) progress.clear();
        print_warnings(rendered.notes);
        for (const std::string& warning : rendered.warnings)
            print_message("{}: warning: {}\n", writing.output.with(writing.start), warning);
        files_.insert(files_.end(), rendered.files.begin(), rendered.files.end());
        frames_ += rendered.frames;
        if (!request.inputs.empty() && request.inputs[0].frame_source)
            input_frames_ += request.inputs[0].frame_source->frames;
        ranges.add(request.chain, prepared_->displayed_graph());
    }

    void report(const std::string& pipeline, const Strings& failed) {
        progress.clear();
        if (!options_.json) return;
        Json report = report_header(pipeline, on_device_.executor.device().name,
                                    prepared_ ? prepared_->run.plan().size : Size{});
        report["variant"] = prepared_ ? prepared_->variant : options_.spec.variant;
        report["tiled"] = has_tiled_;
        report["frames"] = frames_;
        report["input_frames"] = input_frames_;
        report["files"] = files_;
        if (!options_.each.empty()) report["failed"] = failed;
        print_json(report);
    }

    const Device& device() const { return on_device_.executor.device(); }

    ProgressLine progress;
    AutomaticLimitSpread ranges;

private:
    const RenderCommandOptions& options_;
    const Catalogue& catalogue_;
    CommandEngine on_device_;
    std::shared_ptr<PreparedRun> prepared_;
    Strings files_;
    int frames_ = 0, input_frames_ = 0;
    bool has_tiled_ = false;
};

RenderOptions writing_to(NumberedName output, const RenderCommandOptions& options) {
    RenderOptions writing = options.writing;
    writing.output = std::move(output);
    return writing;
}

/// Throws if one of the files to write would replace another, or something that the job reads. A new
/// checkpoint may replace the one that is resumed.
void require_separate_files(const RenderOptions& writing, const Job& job, const std::string& resumed) {
    Strings files{writing.output.with(writing.start)};
    refuse_to_replace(files[0], {job.pipeline}, resumed);
    if (!writing.probes.empty()) refuse_to_replace(files.emplace_back(writing.probes), job, resumed);
    if (!writing.checkpoint.empty()) refuse_to_replace(files.emplace_back(writing.checkpoint), job);
    for (std::size_t i = 1; i < files.size(); ++i)
        for (std::size_t earlier = 0; earlier < i; ++earlier)
            if (canonical_path(files[i]) == canonical_path(files[earlier]))
                throw Error("{} would be written twice; give each output a name of its own", files[i]);
}

void render_one(const RenderCommandOptions& options, const Catalogue& catalogue) {
    RenderOptions writing = writing_to(NumberedName(options.output), options);
    Job job = load_checked_job(options, catalogue);
    Request& request = job.request;
    if (request.resumption && !options.has_start) writing.start = frame_after_checkpoint(writing, request);
    require_separate_files(writing, job, options.spec.resume);
    require_writable(writing);
    Renderer renderer(options, catalogue);
    use_tuning(request, options, catalogue, renderer.device());
    renderer.render(request, writing, [&](int done, int total) {
        renderer.progress.show(static_cast<double>(done) / total, fmt::format("frame {} of {}", done, total));
    });
    renderer.report(request.chain.name, {});
}

void render_each(const RenderCommandOptions& options, const Catalogue& catalogue) {
    std::vector<BatchItem> items = plan_batch(options.each, NumberedName(options.output),
                                              options.spec.input_files, options.writing.overwrites_input);
    if (options.writing.skips_existing) {
        const auto is_done = [](const BatchItem& item) {
            std::error_code ignored;
            return !item.output.is_numbered() && std::filesystem::exists(item.output.before, ignored);
        };
        if (const auto done = std::erase_if(items, is_done); done > 0)
            print_message("Skipped {} file(s) whose results exist.\n", done);
    }
    Request request = load_batch_job(options, catalogue);
    for (const BatchItem& item : items) require_writable(writing_to(item.output, options));

    Renderer renderer(options, catalogue);
    use_tuning(request, options, catalogue, renderer.device());
    ThreadPool pool;
    const auto read_ahead = [&](std::size_t i) {
        return pool.submit(
            [&, i] { return i < items.size() ? read_job_input(items[i].input, options.spec) : Input{}; });
    };
    Strings failed;
    Task<Input> next = read_ahead(0);
    for (std::size_t i = 0; i < items.size(); ++i) {
        next.wait();
        Task<Input> input = std::exchange(next, read_ahead(i + 1));
        try {
            request.inputs[0] = input.take();
            refuse_unused_reading_options(options, request.inputs);
            if (!request.inputs[0].notes.empty()) renderer.progress.clear();
            print_notes(request.inputs[0]);
            renderer.render(request, writing_to(items[i].output, options), [&](int done, int total) {
                const double files_done = static_cast<double>(i) + static_cast<double>(done) / total;
                renderer.progress.show(files_done / static_cast<double>(items.size()),
                                       fmt::format("file {} of {}", i + 1, items.size()));
            });
        } catch (const std::exception& error) {
            renderer.progress.clear();
            const std::string message = describe(error), &name = failed.emplace_back(items[i].input);
            print_message("cleave: {}{}\n", message.find(name) == std::string::npos ? name + ": " : "",
                          message);
        }
    }
    renderer.report(request.chain.name, failed);
    if (const std::string warning = renderer.ranges.warning(); !warning.empty())
        print_message("warning: {}\n", warning);
    if (!failed.empty()) throw Error("{} of {} files failed", failed.size(), items.size());
}

void run_render(const RenderCommandOptions& options, const Catalogue& catalogue) {
    if (options.each.empty()) return render_one(options, catalogue);
    render_each(options, catalogue);
}

void add_writing_options(Command& command, RenderOptions& writing) {
    command.flag("--skip-existing", writing.skips_existing,
                 "Leave files that exist, and write only the rest");
    add_frames_option(
        command, writing.frames,
        "Frames to run (default 1, or all of a video); writes the last, or all to a video or %04d");
    command.option("--fps", writing.fps, "Frame k is at k/R seconds (default 60, or a video's rate)")
        .number(0.001, 1e6)
        .value_name("R");
    command
        .option("--start", writing.start, "The first frame's number (default 0, or the next after --resume)")
        .whole_number(0, most_frames)
        .value_name("K");
    const auto check_depth = [](const std::string& text) {
        return is_in_word_list(text, "8 10 12 16 32") && text.size() <= 2
                   ? ""
                   : fmt::format("must be 8 or 16, 10 or 12 for a video, or 32 for floats, not '{}'", text);
    };
    command
        .option("--depth", writing.depth,
                "Bits a channel (default: the input's, else 8); 10 and 12 are for video, 32 for floats")
        .checked(check_depth)
        .value_name("8|10|12|16|32");
    command.option("--quality", writing.quality, "Of a JPEG or a video, from 1 to 100")
        .whole_number(1, 100)
        .value_name("Q");
    command
        .option("--codec", writing.codec,
                "A video's codec; ffv1 is lossless (default: one that suits the input)")
        .value_name("h264|hevc|vp9|prores|ffv1");
    command
        .option("--chroma", writing.chroma,
                "How finely a video stores colour (default: the input's, else 420)")
        .one_of({"420", "422", "444", "rgb"});
    command.flag("--keep-location", writing.keeps_location,
                 "Keep the input's GPS position, and a photograph's thumbnail");
    command.flag("--overwrite-input", writing.overwrites_input, "Let the output replace an input");
}

}  // namespace

void add_render_command(CommandLine& line) {
    const auto options = std::make_shared<RenderCommandOptions>();
    const auto run = [options](const Catalogue& catalogue) { run_render(*options, catalogue); };
    Command& command = line.add("render", "Write the result to a file", options->json, run);
    add_job_options(command, *options);
    add_variant_options(command, *options);
    command
        .option("-o,--output", options->output,
                "A .png, .tif, .jpg, .exr, .pfm, .hdr, .npy, .mp4, .mov, .webm, .mkv or .gif; %04d stands "
                "for the frame's number")
        .value_name("FILE");
    command
        .option("--each", options->each,
                "Run once for each file, as the first input; {name} in -o stands for its name")
        .takes_many()
        .excludes({"--camera"})
        .value_name("FILE_OR_FOLDER");
    add_writing_options(command, options->writing);
    command.option("--probes", options->writing.probes, "Also write the chain's probes, as CSV")
        .excludes({"--each", "--skip-existing"})
        .value_name("FILE");
    command
        .option("--checkpoint", options->writing.checkpoint, "Also save the simulation after the last frame")
        .excludes({"--each", "--skip-existing"})
        .value_name("FILE");
    add_resume_options(command, *options, {"--each"});
    command.check([options](const Strings& given) {
        options->has_start = std::ranges::count(given, "--start") > 0;
        if (options->output.empty()) throw UsageError("render needs a file to write: -o FILE");
    });
    require_pipeline(command, "render", *options);
}

}  // namespace cleave
