#include <future>

#include "cli/commands/commands.hpp"
#include "cli/device_choice.hpp"
#include "cli/messages.hpp"
#include "cli/option_rules.hpp"
#include "cli/progress.hpp"
#include "cli/report.hpp"
#include "cli/variant_choice.hpp"
#include "engine/job.hpp"
#include "render/batch.hpp"

namespace cleave {
namespace {

/// Renders one request after another on one device, so that kernels are built once.
class Renderer {
public:
    Renderer(const Options& options, const Catalogue& catalogue)
        : options_(options),
          catalogue_(catalogue),
          executor_(choose_device(list_devices(), options.device)),
          engine_(catalogue, executor_, preflight_for(options, executor_.device())) {}

    void render(Request request, const RenderOptions& order, const OnProgress& on_progress) {
        const bool is_first = !prepared_;
        request = request_for(order, std::move(request));
        request.on_measuring = [this](int done, int total) {
            progress.show(static_cast<double>(done) / total,
                          fmt::format("measuring the input, frame {} of {}", done, total));
            if (done == total && options_.each.empty()) progress.begin_again();
        };
        prepared_ = engine_.prepare(request);
        if (is_first) print_warnings(prepared_->warnings);
        if (prepared_->run.plan().is_tiled() && !std::exchange(has_tiled_, true))
            print_message("{} cannot hold these pictures whole, so it works in tiles.\n", device().name);
        const RenderResult rendered =
            render_frames(catalogue_, executor_, request, *prepared_, order, on_progress);
        if (!rendered.warnings.empty()) progress.clear();
        for (const std::string& warning : rendered.warnings)
            print_message("{}: warning: {}\n", order.output.with(order.start), warning);
        files_.insert(files_.end(), rendered.files.begin(), rendered.files.end());
        frames_ += rendered.frames;
        if (!request.inputs.empty() && request.inputs[0].frame_source)
            input_frames_ += request.inputs[0].frame_source->frames;
        ranges.add(request.chain, prepared_->present_graph());
    }

    void report(const std::string& pipeline, const Strings& failed) {
        progress.clear();
        if (!options_.json) return;
        Json report =
            report_header(pipeline, executor_.device().name, prepared_ ? prepared_->run.plan().size : Size{});
        report["variant"] = prepared_ ? prepared_->variant : options_.variant;
        report["tiled"] = has_tiled_;
        report["frames"] = frames_;
        report["input_frames"] = input_frames_;
        report["files"] = files_;
        if (!options_.each.empty()) report["failed"] = failed;
        print_json(report);
    }

    const Device& device() const { return executor_.device(); }

    ProgressLine progress;
    AutomaticLimitSpread ranges;

private:
    const Options& options_;
    const Catalogue& catalogue_;
    Executor executor_;
    Engine engine_;
    std::shared_ptr<PreparedRun> prepared_;
    Strings files_;
    int frames_ = 0, input_frames_ = 0;
    bool has_tiled_ = false;
};

RenderOptions order_for(const Options& options, NumberedName output) {
    return {.output = std::move(output),
            .start = options.start,
            .frames = options.frames,
            .fps = options.fps,
            .depth = options.depth,
            .skips_existing = options.skip_existing,
            .quality = options.quality,
            .codec = options.codec,
            .chroma = options.chroma,
            .keeps_location = options.keep_location,
            .overwrites_input = options.overwrite_input};
}

void render_one(const Options& options, const Catalogue& catalogue) {
    const RenderOptions order = order_for(options, NumberedName(options.output));
    auto [pipeline, request] = load_job(options, catalogue);
    refuse_to_replace(order.output.with(order.start), {pipeline}, options);
    require_writable(order);
    Renderer renderer(options, catalogue);
    use_tuning(request, options, catalogue, renderer.device());
    renderer.render(request, order, [&](int done, int total) {
        renderer.progress.show(static_cast<double>(done) / total, fmt::format("frame {} of {}", done, total));
    });
    renderer.report(request.chain.name, {});
}

void render_each(const Options& options, const Catalogue& catalogue) {
    std::vector<BatchItem> items =
        plan_batch(options.each, NumberedName(options.output), options.inputs, options.overwrite_input);
    if (options.skip_existing) {
        const auto is_done = [](const BatchItem& item) {
            std::error_code ignored;
            return !item.output.is_numbered() && std::filesystem::exists(item.output.before, ignored);
        };
        if (const auto done = std::erase_if(items, is_done); done > 0)
            print_message("Skipped {} file(s) whose results exist.\n", done);
    }
    Request request = load_job(options, catalogue).request;
    for (const BatchItem& item : items) require_writable(order_for(options, item.output));

    Renderer renderer(options, catalogue);
    use_tuning(request, options, catalogue, renderer.device());
    const auto read_ahead = [&](std::size_t i) {
        return std::async(std::launch::async, [&, i] {
            return i < items.size() ? read_given_input(items[i].input, options) : Input{};
        });
    };
    Strings failed;
    std::future<Input> next = read_ahead(0);
    for (std::size_t i = 0; i < items.size(); ++i) {
        next.wait();
        std::future<Input> input = std::exchange(next, read_ahead(i + 1));
        try {
            request.inputs[0] = input.get();
            refuse_idle_reading_options(options, request.inputs);
            if (!request.inputs[0].remarks.empty()) renderer.progress.clear();
            print_remarks(request.inputs[0]);
            renderer.render(request, order_for(options, items[i].output), [&](int done, int total) {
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

}  // namespace

void render_command(const Options& options, const Catalogue& catalogue) {
    if (options.each.empty()) return render_one(options, catalogue);
    render_each(options, catalogue);
}

}  // namespace cleave
