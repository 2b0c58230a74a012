#include "model/model.hpp"

#include "engine/comparison.hpp"
#include "model/frame/frame_run.hpp"

namespace cleave::model {

Report explain(Engine& engine, const Request& request) {
    return FrameRun(engine, request, checked_frame, {work_to_explain}).run();
}

Report find_faults(Engine& engine, const Request& request) try {
    std::optional<FrameRun> run(std::in_place, engine, request, checked_frame,
                                FrameRun::Sampling{work_to_find_faults, true});
    Report report = run->run();
    if (const Plan& plan = run->plan(); !plan.users_code() || !plan.is_animated() || !plan.states.empty())
        return report;
    // An animation may take other branches later, and in odd frames.
    run.emplace(engine, request, FrameInputs{.time = 10.25, .frame = 615},
                FrameRun::Sampling{work_to_find_faults, true});
    const Report later = run->run();
    for (std::size_t i = 0; i < report.kernels.size(); ++i)
        for (const Finding& finding : later.kernels.at(i).findings)
            add_if_new(report.kernels[i].findings, finding);
    return report;
} catch (const TooLargeForModel& error) {
    return {.kernels = {{.not_checked =
                             warning_at(std::nullopt, "the kernels are not checked: " + error.message())}}};
}

WarpTrace watch_warp(Engine& engine, const Request& request, const WarpChoice& choice) {
    return FrameRun(engine, request, checked_frame, {work_to_find_faults}).watch(choice);
}

std::pair<Report, Image> compute_picture(Engine& engine, const Request& request, const FrameInputs& frame,
                                         std::uint64_t work) {
    FrameRun run(engine, request, frame, {work});
    Report report = run.run();
    if (const Diagnostics refusals = report.not_checked(); !refusals.empty())
        throw CodeError(refusals[0].location, "{}", refusals[0].message);
    if (!run.has_picture())
        throw Error(
            "the model cannot compute all of this picture within its bound of {} million steps, and runs no "
            "host function; try a smaller --size",
            work / 1'000'000);
    return {std::move(report), run.picture()};
}

}  // namespace cleave::model
