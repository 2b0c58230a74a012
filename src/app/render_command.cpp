#include <regex>

#include "app/commands.hpp"
#include "app/job.hpp"
#include "app/report.hpp"
#include "media/media.hpp"

namespace cleave {
namespace {

/// The output's name, in which %04d, or another width, stands for the frame's number.
class OutputName {
public:
    explicit OutputName(const std::string& pattern) : before_(pattern) {
        std::smatch match;
        if (!std::regex_search(pattern, match, std::regex("%0([1-9])d"))) return;
        before_ = match.prefix();
        after_ = match.suffix();
        digits_ = std::stoi(match[1]);
    }

    bool is_numbered() const { return digits_ > 0; }
    std::string of_frame(int frame) const {
        return is_numbered() ? fmt::format("{}{:0{}}{}", before_, frame, digits_, after_) : before_;
    }

private:
    std::string before_, after_;
    int digits_ = 0;
};

}  // namespace

void render_command(const Options& options, const Catalogue& catalogue) {
    const OutputName name(options.output);
    const int last = options.start + options.frames.value_or(1) - 1;
    // No frame depends on an earlier one, so those that are not written need not be run.
    const int first = name.is_numbered() ? options.start : last;

    const Request request = load_job(options, catalogue).request;
    require_writable_image(name.of_frame(first));
    const int depth = options.depth.value_or(request.inputs.empty() ? 0 : request.inputs[0].image->depth);

    Executor executor(choose_device(list_devices(), options.device));
    const auto prepared = Engine(catalogue, executor, trial_for(options, executor.device())).prepare(request);
    print_warnings(prepared->warnings);
    Names files;
    for (int frame = first; frame <= last; ++frame) {
        const Moment moment{static_cast<float>(frame / options.fps), static_cast<std::uint32_t>(frame)};
        write_image(files.emplace_back(name.of_frame(frame)), prepared->run.render(moment), depth);
    }
    if (!options.json) return;
    Json report = report_header(request.chain.name, executor.device().name, prepared->run.plan().size);
    report["variant"] = prepared->variant;
    report["files"] = files;
    print_json(report);
}

}  // namespace cleave
