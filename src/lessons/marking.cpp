#include "lessons/marking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "engine/comparison.hpp"
#include "engine/test_card.hpp"
#include "lessons/lesson.hpp"
#include "lessons/rules.hpp"
#include "model/fault_search.hpp"
#include "model/model.hpp"
#include "profiler/interleaved_timing.hpp"

namespace cleave {
namespace {

/// Answers are marked at a round size, an odd size, one smaller than most work-groups, and a single pixel.
constexpr std::array<Size, 4> marked_sizes{{{640, 360}, {517, 301}, {33, 7}, {1, 1}}};
/// The counts are taken where whole work-groups fit, so that a test of the bounds costs nothing.
constexpr Size counted_size = marked_sizes[0];
constexpr Size reordered_size{133, 21};
constexpr Size timed_size{960, 540};
// An answer that takes this long, and is far slower than the model answer, is timed only once.
constexpr double slow_ms = 200;

/// Applies the setting to every stage that has the parameter, because learners choose their own stage names.
void apply_to_all(Chain& chain, const std::string& setting) {
    if (setting.find('=') == std::string::npos) throw Error("'sets' takes PARAM=VALUE, not '{}'", setting);
    const std::string parameter(trimmed(std::string_view(setting).substr(0, setting.find('='))));
    Strings owners;
    for (const StageUse& use : chain.stages)
        if (use.value_of(parameter) != nullptr) owners.push_back(use.name);
    if (owners.empty())
        throw Error("it is marked with {}, and no stage has a parameter '{}'", setting, parameter);
    for (const std::string& owner : owners) apply_setting(chain, fmt::format("{}.{}", owner, setting));
}

/// Throws if the chain reads more than `count` inputs. This is easy to do by mistake, because a stage with
/// two pictures and no `inputs` key reads "input2" as its second.
void require_no_more_inputs(const Chain& chain, std::size_t count) {
    for (const StageUse& use : with_inputs(chain, count).stages)
        for (const std::string& input : use.inputs)
            if (const auto index = input_index(input); index && *index >= count)
                throw Error(
                    "'{}' reads \"{}\", which the exercise does not have; list its pictures in `inputs`",
                    use.name, input);
}

std::string shape_of(const Image& image) {
    return fmt::format("{}x{} in {}", image.size.width, image.size.height,
                       image.channels == 1 ? "one channel"
                       : image.is_data     ? fmt::format("{} channels of data", image.channels)
                                           : "colour");
}

/// The engine does this for a learner's kernel but not for a built-in answer, and both must be compared
/// alike.
Image opaque_if_no_alpha(Image image) {
    if (image.channels != 4 || image.is_data) return image;
    for (std::size_t alpha = 3; alpha < image.values.size(); alpha += 4)
        if (image.values[alpha] != 0) return image;
    for (std::size_t alpha = 3; alpha < image.values.size(); alpha += 4) image.values[alpha] = 1;
    return image;
}

const Exercise& exercise_of(const Chain& lesson) {
    const auto& exercise = lesson_info_of(lesson).exercise;
    if (!exercise) throw Error("'{}' has no [exercise] to mark", lesson.name);
    return *exercise;
}

bool uses_atomics(const Chain& chain) {
    return std::ranges::any_of(chain.stages, [](const StageUse& use) {
        return std::ranges::any_of(use.stage->passes,
                                   [](const auto& pass) { return pass->may_call("atomic_ atom_"); });
    });
}

void append(Strings& all, const Strings& more) {
    all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

const ExerciseResult::Result* ExerciseResult::first_wrong() const {
    const auto wrong =
        std::ranges::find_if(results, [](const Result& result) { return !result.difference.agrees(); });
    return wrong != results.end() ? &*wrong : nullptr;
}

ExerciseMarker::ExerciseMarker(Engine& engine, const Chain& lesson, std::optional<Size> size)
    : engine_(engine),
      exercise_(exercise_of(lesson)),
      answer_(engine.catalogue().open(exercise_.answer)),
      size_(size) {
    const std::vector<Size> sizes =
        size ? std::vector{*size} : std::vector(marked_sizes.begin(), marked_sizes.end());
    const auto odd_sizes = size ? std::span(sizes) : std::span(sizes).subspan(1, 2);
    for (const std::string& stage : exercise_.checkpoints) cases_.push_back({odd_sizes[0], "", stage});
    for (const Size each : sizes) cases_.push_back({each});
    for (const std::string& setting : exercise_.sets)
        for (const Size each : odd_sizes) cases_.push_back({each, setting});
    answer_plan_ = engine_.prepare(request_for({answer_}, {sizes[0]}))->run.plan();
    require_fitting_answer();
}

/// Throws if the model answer breaks the exercise's own rules, since that is the teacher's mistake and must
/// not count against a learner.
void ExerciseMarker::require_fitting_answer() {
    try {
        ExerciseResult result{.violations = word_violations(answer_, exercise_, engine_.catalogue())};
        append(result.violations, launch_violations(answer_plan_, exercise_, answer_plan_));
        run_model({answer_}, result);
        model::require_no_findings(result.findings);
        if (!result.violations.empty()) throw Error("{}", result.violations[0]);
    } catch (const Error& error) {
        throw Error("{}: the model answer does not fit its [exercise]: {}", exercise_.answer, error.what());
    }
}

Size ExerciseMarker::card_size(Size size) const {
    return {size.width, answer_.input_kind == InputKind::Series ? 1 : size.height};
}

Request ExerciseMarker::request_for(const Submission& submission, const Case& tested) const {
    const std::size_t inputs = answer_.inputs_needed();
    Request request{.chain = with_inputs(submission.chain, inputs),
                    .variant = submission.variant,
                    .stage = tested.stage,
                    .sizing = {.bounds = tested.size}};
    if (inputs > 0) request.inputs.assign(inputs, test_card(card_size(tested.size)));
    if (!tested.setting.empty()) apply_to_all(request.chain, tested.setting);
    return request;
}

void ExerciseMarker::run_model(const Submission& submission, ExerciseResult& result) {
    model::FaultSearch search(engine_);
    for (const Case& tested : cases_)
        if (tested.stage.empty() && search.findings().empty())
            search.search(request_for(submission, tested), tested.setting);
    if (exercise_.targets.has_any() && search.findings().empty()) {
        const model::Report report = model::explain(engine_, request_for(submission, {counted_size}));
        search.add(report);
        result.counts = counts_of_answer(report, card_size(counted_size).area());
        append(result.violations, missed_targets(exercise_.targets, report, *result.counts));
    }
    if (search.findings().empty() && uses_atomics(submission.chain)) try_other_order(submission, result);
    result.findings = search.findings();
    result.not_checked = search.not_checked();
}

// Atomics are no race, but a picture can still depend on their order. The model's order is fixed, and is not
// a CPU's.
void ExerciseMarker::try_other_order(const Submission& submission, ExerciseResult& result) {
    const auto modelled = [&](const Submission& each) -> std::optional<Image> {
        try {
            return opaque_if_no_alpha(model::compute_picture(engine_, request_for(each, {reordered_size}),
                                                             checked_frame, model::work_to_explain)
                                          .second);
        } catch (const Error&) {
            return std::nullopt;  // the reason is among those of the kernels that are not checked
        }
    };
    if (!reordered_answer_) reordered_answer_ = modelled({answer_});
    const std::optional<Image>& expected = reordered_answer_;
    const std::optional<Image> actual = expected ? modelled(submission) : std::nullopt;
    if (!expected || !actual || shape_of(*expected) != shape_of(*actual)) return;
    const Difference difference = exercise_.is_exact ? first_inexact_value(*expected, *actual)
                                                     : first_difference({&*expected, 1}, *actual);
    if (!difference.agrees())
        result.violations.push_back(fmt::format(
            "its pixel ({}, {}) is wrong at {}x{} on the modelled GPU, where atomics come in another order",
            difference.x, difference.y, reordered_size.width, card_size(reordered_size).height));
}

// What a driver makes of a fault may differ from run to run. So the model goes first, and an answer in which
// it finds one is not run.
ExerciseResult ExerciseMarker::mark(const Submission& submission, Timing timing) {
    ExerciseResult result{.violations = word_violations(submission.chain, exercise_, engine_.catalogue()),
                          .answer_launches = own_launches(answer_plan_)};
    append(result.violations, measuring_violations(submission.chain, exercise_, answer_));
    try {
        require_no_more_inputs(submission.chain, answer_.inputs_needed());
        run_model(submission, result);
        if (!result.findings.empty()) return result;
        const auto prepared = engine_.prepare(request_for(submission, {size_.value_or(marked_sizes[0])}));
        const Plan& plan = prepared->run.plan();
        result.warnings = prepared->warnings;
        result.launches = own_launches(plan);
        Strings violations = launch_violations(plan, exercise_, answer_plan_);
        append(violations, result.violations);
        result.violations = violations;
        for (Case& tested : cases_)
            if (tested.stage.empty() || has_stage(plan, tested.stage))
                result.results.push_back(
                    {card_size(tested.size), tested.setting, tested.stage, compare(submission, tested)});
        if (result.first_wrong() == nullptr && timing == Timing::Measured) time(submission, result);
    } catch (const Error& error) {
        result.error = error;
    }
    return result;
}

/// Preflights the request at its real size. The usual preflight skips that size if it looks slow, and one
/// answer that then hung would hold up the marking of a whole class.
void ExerciseMarker::preflight_at_full_size(const Request& submitted, const std::string& setting) const {
    engine_.preflight_extreme({submitted, setting.empty() ? "its usual values" : setting}, HUGE_VAL);
}

Difference ExerciseMarker::compare(const Submission& submission, Case& tested) const {
    const Request submitted = request_for(submission, tested);
    preflight_at_full_size(submitted, tested.setting);
    const auto draw = [&](const Request& request) {
        return opaque_if_no_alpha(checked_picture(request, engine_));
    };
    if (!tested.expected) tested.expected = draw(request_for({answer_}, tested));
    const Image &expected = *tested.expected, actual = draw(submitted);
    if (shape_of(actual) != shape_of(expected))
        throw Error("{} is {}, and should be {}",
                    tested.stage.empty() ? "its picture" : "the picture of '" + tested.stage + "'",
                    shape_of(actual), shape_of(expected));
    if (exercise_.is_exact) return first_inexact_value(expected, actual);
    const Difference difference = first_difference({&expected, 1}, actual);
    return difference.agrees()
               ? difference
               : first_difference(acceptable_pictures(request_for({answer_}, tested), actual, engine_, draw),
                                  actual);
}

void ExerciseMarker::time(const Submission& submission, ExerciseResult& result) const {
    const Case timed{size_.value_or(answer_.sample.value_or(timed_size))};
    const Request submitted = request_for(submission, timed);
    Request model = request_for({answer_}, timed);
    model.inputs = submitted.inputs;
    preflight_at_full_size(submitted, "");
    const auto timer = [&](const Request& request) {
        return frame_timer(engine_.prepare(request), engine_.executor());
    };
    const std::array timers{timer(submitted), timer(model)};
    for (const Timer& each : timers) each();  // the driver may compile at a first launch
    result.ms = timers[0]();
    result.answer_ms = timers[1]();
    if (*result.ms > slow_ms && *result.ms > 3 * *result.answer_ms) return;
    const auto rounds = time_interleaved(timers, 0);
    result.ms = quantile(rounds[0], 0.5);
    result.answer_ms = quantile(rounds[1], 0.5);
    result.is_tie = is_tie(rounds[0], rounds[1]) && is_tie(rounds[1], rounds[0]);
}

}  // namespace cleave
