#include "lessons/marking.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/comparison.hpp"
#include "engine/test_card.hpp"
#include "language/opencl_c/tokens.hpp"
#include "lessons/lesson.hpp"
#include "profiler/interleaved_timing.hpp"

namespace cleave {
namespace {

/// Round, odd, smaller than most work-groups, and the least.
constexpr std::array<Size, 4> marked_sizes{{{640, 360}, {517, 301}, {33, 7}, {1, 1}}};
constexpr Size timed_size{960, 540};
constexpr double slow_ms = 200;  // a frame this long, and far behind, needs no second opinion

/// Gives the value to every stage that has the parameter, as learners name their stages as they like.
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

/// The words and signs of a chain's own code, and where each first is. `__local` counts as `local`.
std::map<std::string, std::string> tokens_of(const Chain& chain) {
    const std::string library = std::string(built_in_prefix) + "kernels/";
    std::map<std::string, std::string> tokens;
    for (const StageUse& use : chain.stages) {
        for (const auto& pass : use.stage->passes) {
            std::string_view before;
            for (const Token& token : tokenize(pass->source)) {
                if (std::exchange(before, token.text) == "#" || token.file.starts_with(library)) continue;
                tokens.emplace(token.text, token.where().text());
                if (token.text.starts_with("__")) tokens.emplace(token.text.substr(2), token.where().text());
            }
        }
    }
    return tokens;
}

/// Not those that the engine adds to convert a picture.
int own_launches(const Plan& plan) {
    int count = 0;
    for (std::size_t i = 0; i < plan.launches.size(); ++i)
        count += plan.launches[i].stages.empty() ? 0 : plan.turns_of(i);
    return count;
}

/// A stage with two pictures and no `inputs` takes "input2" for its second.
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

void add_launch_faults(Strings& faults, const Plan& plan, const Exercise& exercise, const Plan& model) {
    if (plan.has_host_calls())
        faults.emplace_back("it uses a host function, and the exercise is to write kernels");
    const int launches = own_launches(plan);
    if (const auto [least, most] = exercise.launches.value_or(std::pair{launches, launches});
        launches < least || launches > most)
        faults.push_back(
            fmt::format("it takes {} launch{}, and should take {}", launches, launches == 1 ? "" : "es",
                        least == most ? std::to_string(least) : fmt::format("{} to {}", least, most)));
    for (const std::string& stage : exercise.checkpoints) {
        if (!has_stage(plan, stage))
            faults.push_back(fmt::format("it should use a stage named '{}'", stage));
        else if (ends_a_launch(model, stage) && !ends_a_launch(plan, stage))
            faults.push_back(fmt::format("there should be a cut after '{}'", stage));
    }
}

Strings word_faults(const Chain& chain, const Exercise& exercise) {
    Strings faults;
    const auto tokens = tokens_of(chain);
    for (const std::string& word : exercise.needs)
        if (!tokens.contains(word)) faults.push_back(fmt::format("it should use `{}`", word));
    for (const std::string& word : exercise.avoids)
        if (const auto found = tokens.find(word); found != tokens.end())
            faults.push_back(fmt::format("remove the `{}` at {}", word, found->second));
    return faults;
}

std::string shape_of(const Image& image) {
    return fmt::format("{}x{} in {}", image.size.width, image.size.height,
                       image.channels == 1 ? "one channel" : "colour");
}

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
        mark_.answer_launches = own_launches(model);
        mark_.faults = word_faults(submission_, exercise_);
        try {
            require_no_more_inputs(submission_, answer_.inputs_needed());
            const auto prepared = engine_.prepare(requests(sizes[0]).second);
            const Plan& plan = prepared->run.plan();
            mark_.warnings = prepared->warnings;
            mark_.launches = own_launches(plan);
            add_launch_faults(mark_.faults, plan, exercise_, model);
            const auto odd_sizes = sizes.size() == 1 ? sizes : sizes.subspan(1, 2);
            for (const std::string& stage : exercise_.checkpoints)
                if (has_stage(plan, stage)) compare(odd_sizes[0], "", stage);
            for (const Size size : sizes) compare(size, "", "");
            for (const std::string& setting : exercise_.sets)
                for (const Size size : odd_sizes) compare(size, setting, "");
            if (mark_.first_wrong() == nullptr)
                time(sizes.size() == 1 ? sizes[0] : answer_.sample.value_or(timed_size));
        } catch (const Error& error) {
            mark_.error = error;
        }
        return mark_;
    }

private:
    /// The model answer's, and the learner's.
    std::pair<Request, Request> requests(Size size) const {
        const std::size_t inputs = answer_.inputs_needed();
        Request model{.chain = with_inputs(answer_, inputs), .sizing = {.bounds = size}};
        if (answer_.input_kind == InputKind::Series) size.height = 1;
        model.inputs.assign(inputs, test_card(size));
        Request own = model;
        own.chain = with_inputs(submission_, inputs);
        own.variant = variant_;
        return {model, own};
    }

    /// A model answer that breaks the exercise's own rules is the teacher's mistake, and no learner's.
    Plan model_plan(Size size) const {
        Plan plan = engine_.prepare(requests(size).first)->run.plan();
        try {
            Strings faults = word_faults(answer_, exercise_);
            add_launch_faults(faults, plan, exercise_, plan);
            if (!faults.empty()) throw Error("{}", faults[0]);
            Chain scratch = answer_;
            for (const std::string& setting : exercise_.sets) apply_to_all(scratch, setting);
        } catch (const Error& error) {
            throw Error("{}: the model answer does not fit its [exercise]: {}", exercise_.answer,
                        error.what());
        }
        return plan;
    }

    /// The usual trial spares what looks slow, and one such answer could hold up a whole class's marks.
    void try_in_full(const Request& own, const std::string& setting) {
        engine_.try_extreme({own, setting.empty() ? "its usual values" : setting}, HUGE_VAL);
    }

    void compare(Size size, const std::string& setting, const std::string& stage) {
        auto [model, own] = requests(size);
        for (Request* request : {&model, &own}) {
            request->stage = stage;
            if (!setting.empty()) apply_to_all(request->chain, setting);
        }
        try_in_full(own, setting);
        const auto draw = [&](const Request& request) { return checked_picture(request, engine_); };
        const Image expected = draw(model), actual = draw(own);
        if (shape_of(actual) != shape_of(expected))
            throw Error("{} is {}, and should be {}",
                        stage.empty() ? "its picture" : "the picture of '" + stage + "'", shape_of(actual),
                        shape_of(expected));
        Difference difference = first_difference({&expected, 1}, actual);
        if (!difference.agrees())
            difference = first_difference(pictures_to_allow(model, actual, engine_, draw), actual);
        mark_.results.push_back({size, setting, stage, difference});
    }

    void time(Size size) {
        const auto [model, own] = requests(size);
        try_in_full(own, "");
        const auto timer = [&](const Request& request) {
            return frame_timer(engine_.prepare(request), engine_.executor());
        };
        const std::array timers{timer(own), timer(model)};
        for (const Timer& each : timers) each();  // the driver may compile at a first launch
        mark_.ms = timers[0]();
        mark_.answer_ms = timers[1]();
        if (*mark_.ms > slow_ms && *mark_.ms > 3 * *mark_.answer_ms) return;
        const auto rounds = time_interleaved(timers, 0);
        mark_.ms = quantile(rounds[0], 0.5);
        mark_.answer_ms = quantile(rounds[1], 0.5);
        mark_.is_tie = is_tie(rounds[0], rounds[1]) && is_tie(rounds[1], rounds[0]);
    }

    Engine& engine_;
    const Exercise& exercise_;
    const Chain answer_;
    const Chain& submission_;
    const std::string& variant_;
    ExerciseResult mark_;
};

}  // namespace

const ExerciseResult::Result* ExerciseResult::first_wrong() const {
    const auto wrong =
        std::ranges::find_if(results, [](const Result& result) { return !result.difference.agrees(); });
    return wrong != results.end() ? &*wrong : nullptr;
}

ExerciseResult mark_exercise(Engine& engine, const Chain& lesson, const Chain& submission,
                             const std::string& variant, std::optional<Size> size) {
    const auto& exercise = teaching_of(lesson).exercise;
    if (!exercise) throw Error("'{}' has no [exercise] to mark", lesson.name);
    return ExerciseMarker(engine, *exercise, submission, variant)
        .mark(size ? std::span<const Size>(&*size, 1) : marked_sizes);
}

}  // namespace cleave
