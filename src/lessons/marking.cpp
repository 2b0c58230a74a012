#include "lessons/marking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>
#include <string_view>
#include <utility>

#include "engine/comparison.hpp"
#include "engine/test_card.hpp"
#include "lessons/lesson.hpp"
#include "profiler/interleaved_timing.hpp"

namespace cleave {
namespace {

/// Answers are marked at a round size, an odd size, one smaller than most work-groups, and a single pixel.
constexpr std::array<Size, 4> marked_sizes{{{640, 360}, {517, 301}, {33, 7}, {1, 1}}};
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

/// Returns the words and signs that the compiler sees in a chain's own code, each with the place where it
/// first appears. `__local` also counts as `local`, and `+=` as `+`.
std::map<std::string, std::string> words_of(const Chain& chain, const Catalogue& catalogue) {
    const std::string library = std::string(built_in_prefix) + "kernels/";
    std::map<std::string, std::string> places;
    for (const StageUse& use : chain.stages) {
        for (const auto& pass : use.stage->passes) {
            ParseRequest request = *pass->file;
            request.wants_words = true;
            const auto module = catalogue.parser().parse(request);
            const std::string own = pass->own_source();
            for (const typed::Word& word : module->words) {
                const SourceLocation place{module->files[word.position.file], word.position.line};
                if (own[word.offset] == ' ' || place.file.starts_with(library)) continue;
                places.emplace(word.text, place.text());
                if (word.text.starts_with("__")) places.emplace(word.text.substr(2), place.text());
                if (word.text.find_first_not_of("+-*/%<>=!&|^") == std::string::npos)
                    for (const char sign : word.text) places.emplace(std::string(1, sign), place.text());
            }
        }
    }
    return places;
}

/// Returns the number of launches, without those that the engine adds to convert a picture.
int own_launches(const Plan& plan) {
    int count = 0;
    for (std::size_t i = 0; i < plan.launches.size(); ++i)
        count += plan.launches[i].stages.empty() ? 0 : plan.repeats_of(i);
    return count;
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

bool has_stage(const Plan& plan, const std::string& stage) {
    return std::ranges::any_of(
        plan.launches, [&](const Launch& launch) { return std::ranges::count(launch.stages, stage) > 0; });
}

bool ends_a_launch(const Plan& plan, const std::string& stage) {
    return std::ranges::any_of(plan.launches, [&](const Launch& launch) {
        return !launch.stages.empty() && launch.stages.back() == stage;
    });
}

void add_launch_violations(Strings& violations, const Plan& plan, const Exercise& exercise,
                           const Plan& model) {
    if (plan.has_host_calls())
        violations.emplace_back("it uses a host function, and the exercise is to write kernels");
    const int launches = own_launches(plan);
    if (const auto [least, most] = exercise.launches.value_or(std::pair{launches, launches});
        launches < least || launches > most)
        violations.push_back(
            fmt::format("it takes {} launch{}, and should take {}", launches, launches == 1 ? "" : "es",
                        least == most ? std::to_string(least) : fmt::format("{} to {}", least, most)));
    for (const std::string& stage : exercise.checkpoints) {
        if (!has_stage(plan, stage))
            violations.push_back(fmt::format("it should use a stage named '{}'", stage));
        else if (ends_a_launch(model, stage) && !ends_a_launch(plan, stage))
            violations.push_back(fmt::format("there should be a cut after '{}'", stage));
    }
}

Strings word_violations(const Chain& chain, const Exercise& exercise, const Catalogue& catalogue) {
    Strings violations;
    const auto words = words_of(chain, catalogue);
    for (const std::string& word : exercise.needs)
        if (!words.contains(word)) violations.push_back(fmt::format("it should use `{}`", word));
    for (const std::string& word : exercise.avoids)
        if (const auto found = words.find(word); found != words.end())
            violations.push_back(fmt::format("remove the `{}` at {}", word, found->second));
    return violations;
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

/// Marks one submission against an exercise's rules and its model answer.
class ExerciseMarker {
public:
    ExerciseMarker(Engine& engine, const Exercise& exercise, const Chain& submission,
                   const std::string& variant)
        : engine_(engine),
          exercise_(exercise),
          answer_(engine.catalogue().open(exercise.answer)),
          submission_(submission),
          variant_(variant) {}

    ExerciseResult mark(std::span<const Size> sizes) {
        const Plan model = model_plan(sizes[0]);
        result_.answer_launches = own_launches(model);
        result_.violations = word_violations(submission_, exercise_, engine_.catalogue());
        try {
            require_no_more_inputs(submission_, answer_.inputs_needed());
            const auto prepared = engine_.prepare(requests(sizes[0]).second);
            const Plan& plan = prepared->run.plan();
            result_.warnings = prepared->warnings;
            result_.launches = own_launches(plan);
            add_launch_violations(result_.violations, plan, exercise_, model);
            const auto odd_sizes = sizes.size() == 1 ? sizes : sizes.subspan(1, 2);
            for (const std::string& stage : exercise_.checkpoints)
                if (has_stage(plan, stage)) compare(odd_sizes[0], "", stage);
            for (const Size size : sizes) compare(size, "", "");
            for (const std::string& setting : exercise_.sets)
                for (const Size size : odd_sizes) compare(size, setting, "");
            if (result_.first_wrong() == nullptr)
                time(sizes.size() == 1 ? sizes[0] : answer_.sample.value_or(timed_size));
        } catch (const Error& error) {
            result_.error = error;
        }
        return result_;
    }

private:
    /// Returns the requests for the model answer and for the learner's chain.
    std::pair<Request, Request> requests(Size size) const {
        const std::size_t inputs = answer_.inputs_needed();
        Request model{.chain = with_inputs(answer_, inputs), .sizing = {.bounds = size}};
        if (answer_.input_kind == InputKind::Series) size.height = 1;
        model.inputs.assign(inputs, test_card(size));
        Request submitted = model;
        submitted.chain = with_inputs(submission_, inputs);
        submitted.variant = variant_;
        return {model, submitted};
    }

    /// Returns the model answer's plan. Throws if it breaks the exercise's own rules, since that is the
    /// teacher's mistake and must not count against a learner.
    Plan model_plan(Size size) const {
        Plan plan = engine_.prepare(requests(size).first)->run.plan();
        try {
            Strings violations = word_violations(answer_, exercise_, engine_.catalogue());
            add_launch_violations(violations, plan, exercise_, plan);
            if (!violations.empty()) throw Error("{}", violations[0]);
            Chain scratch = answer_;
            for (const std::string& setting : exercise_.sets) apply_to_all(scratch, setting);
        } catch (const Error& error) {
            throw Error("{}: the model answer does not fit its [exercise]: {}", exercise_.answer,
                        error.what());
        }
        return plan;
    }

    /// Preflights the request at its real size. The usual preflight skips that size if it looks slow, and one
    /// answer that then hung would hold up the marking of a whole class.
    void preflight_at_full_size(const Request& submitted, const std::string& setting) {
        engine_.preflight_extreme({submitted, setting.empty() ? "its usual values" : setting}, HUGE_VAL);
    }

    void compare(Size size, const std::string& setting, const std::string& stage) {
        auto [model, submitted] = requests(size);
        for (Request* request : {&model, &submitted}) {
            request->stage = stage;
            if (!setting.empty()) apply_to_all(request->chain, setting);
        }
        preflight_at_full_size(submitted, setting);
        const auto draw = [&](const Request& request) {
            return opaque_if_no_alpha(checked_picture(request, engine_));
        };
        const Image expected = draw(model), actual = draw(submitted);
        if (shape_of(actual) != shape_of(expected))
            throw Error("{} is {}, and should be {}",
                        stage.empty() ? "its picture" : "the picture of '" + stage + "'", shape_of(actual),
                        shape_of(expected));
        Difference difference = first_difference({&expected, 1}, actual);
        if (!difference.agrees())
            difference = first_difference(acceptable_pictures(model, actual, engine_, draw), actual);
        result_.results.push_back({size, setting, stage, difference});
    }

    void time(Size size) {
        const auto [model, submitted] = requests(size);
        preflight_at_full_size(submitted, "");
        const auto timer = [&](const Request& request) {
            return frame_timer(engine_.prepare(request), engine_.executor());
        };
        const std::array timers{timer(submitted), timer(model)};
        for (const Timer& each : timers) each();  // the driver may compile at a first launch
        result_.ms = timers[0]();
        result_.answer_ms = timers[1]();
        if (*result_.ms > slow_ms && *result_.ms > 3 * *result_.answer_ms) return;
        const auto rounds = time_interleaved(timers, 0);
        result_.ms = quantile(rounds[0], 0.5);
        result_.answer_ms = quantile(rounds[1], 0.5);
        result_.is_tie = is_tie(rounds[0], rounds[1]) && is_tie(rounds[1], rounds[0]);
    }

    Engine& engine_;
    const Exercise& exercise_;
    const Chain answer_;
    const Chain& submission_;
    const std::string& variant_;
    ExerciseResult result_;
};

}  // namespace

const ExerciseResult::Result* ExerciseResult::first_wrong() const {
    const auto wrong =
        std::ranges::find_if(results, [](const Result& result) { return !result.difference.agrees(); });
    return wrong != results.end() ? &*wrong : nullptr;
}

ExerciseResult mark_exercise(Engine& engine, const Chain& lesson, const Chain& submission,
                             const std::string& variant, std::optional<Size> size) {
    const auto& exercise = lesson_info_of(lesson).exercise;
    if (!exercise) throw Error("'{}' has no [exercise] to mark", lesson.name);
    return ExerciseMarker(engine, *exercise, submission, variant)
        .mark(size ? std::span<const Size>(&*size, 1) : marked_sizes);
}

}  // namespace cleave
