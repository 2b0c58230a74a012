#include "study/marking.hpp"

#include <algorithm>
#include <set>

#include "engine/comparison.hpp"
#include "engine/test_card.hpp"
#include "pipeline/tokens.hpp"
#include "study/turns.hpp"

namespace cleave {
namespace {

/// Round, odd, smaller than most work-groups, and the least.
constexpr std::array<Size, 4> marked_sizes{{{640, 360}, {517, 301}, {33, 7}, {1, 1}}};
constexpr Size timed_size{960, 540};

/// Gives the value to every stage that has the parameter, as learners name their stages as they like.
void apply_to_all(Chain& chain, const std::string& setting) {
    const std::string parameter(trimmed(std::string_view(setting).substr(0, setting.find('='))));
    Names owners;
    for (const Step& step : chain.steps)
        if (step.value_of(parameter) != nullptr) owners.push_back(step.name);
    if (owners.empty())
        throw Error("it is marked with {}, and no stage has a parameter '{}'", setting, parameter);
    for (const std::string& owner : owners) apply_setting(chain, fmt::format("{}.{}", owner, setting));
}

/// The words and signs of a chain's own code.
std::set<std::string> tokens_of(const Chain& chain) {
    const std::string library = std::string(built_in_prefix) + "kernels/";
    std::set<std::string> tokens;
    for (const Step& step : chain.steps) {
        for (const auto& pass : step.stage->passes) {
            std::string_view before;
            for (const Token& token : tokenize(pass->source))
                if (std::exchange(before, token.text) != "#" && !token.file.starts_with(library))
                    tokens.emplace(token.text);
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

bool ends_a_launch(const Plan& plan, const std::string& stage) {
    return std::ranges::any_of(plan.launches, [&](const Launch& launch) {
        return !launch.stages.empty() && launch.stages.back() == stage;
    });
}

std::string shape_of(const Image& image) {
    return fmt::format("{}x{} in {}", image.size.width, image.size.height,
                       image.channels == 1 ? "one channel" : "colour");
}

class Marker {
public:
    Marker(Engine& engine, const Exercise& exercise, const Chain& submission, const std::string& variant)
        : engine_(engine),
          exercise_(exercise),
          answer_(engine.catalogue().open(exercise.answer)),
          submission_(submission),
          variant_(variant) {}

    Mark mark(std::span<const Size> sizes) {
        const Plan model = engine_.prepare(requests(sizes[0]).first)->run.plan();
        mark_.answer_launches = own_launches(model);
        try {
            const auto prepared = engine_.prepare(requests(sizes[0]).second);
            mark_.warnings = prepared->warnings;
            mark_launches(prepared->run.plan());
            mark_words();
            const auto odd_sizes = sizes.size() == 1 ? sizes : sizes.subspan(1, 2);
            for (const std::string& stage : exercise_.checkpoints)
                mark_checkpoint(stage, prepared->run.plan(), model, odd_sizes[0]);
            for (const Size size : sizes) compare(size, "", "");
            for (const std::string& setting : exercise_.sets)
                for (const Size size : odd_sizes) compare(size, setting, "");
            if (mark_.first_wrong() == nullptr)
                time(sizes.size() == 1 ? sizes[0] : answer_.sample.value_or(timed_size));
        } catch (const Error& error) {
            mark_.error = error.what();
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

    void mark_launches(const Plan& plan) {
        mark_.launches = own_launches(plan);
        if (std::ranges::count(plan.launches, Launch::Kind::Host, &Launch::kind) > 0)
            mark_.faults.emplace_back("it uses a host function, and the exercise is to write kernels");
        const auto [least, most] = exercise_.launches.value_or(std::pair{mark_.launches, mark_.launches});
        if (mark_.launches >= least && mark_.launches <= most) return;
        mark_.faults.push_back(fmt::format(
            "it takes {} launch{}, and should take {}", mark_.launches, mark_.launches == 1 ? "" : "es",
            least == most ? std::to_string(least) : fmt::format("{} to {}", least, most)));
    }

    void mark_words() {
        const std::set<std::string> tokens = tokens_of(submission_);
        for (const std::string& word : exercise_.needs)
            if (!tokens.contains(word)) mark_.faults.push_back(fmt::format("it should use `{}`", word));
        for (const std::string& word : exercise_.avoids)
            if (tokens.contains(word)) mark_.faults.push_back(fmt::format("it should do without `{}`", word));
    }

    void mark_checkpoint(const std::string& stage, const Plan& plan, const Plan& model, Size size) {
        const auto has_it = [&](const Launch& launch) {
            return std::ranges::count(launch.stages, stage) > 0;
        };
        if (std::ranges::none_of(plan.launches, has_it))
            return mark_.faults.push_back(fmt::format("it should have a stage named '{}'", stage));
        if (ends_a_launch(model, stage) && !ends_a_launch(plan, stage))
            mark_.faults.push_back(fmt::format("there should be a cut after '{}'", stage));
        compare(size, "", stage);
    }

    void compare(Size size, const std::string& setting, const std::string& stage) {
        auto [model, own] = requests(size);
        for (Request* request : {&model, &own}) {
            request->stage = stage;
            if (!setting.empty()) apply_to_all(request->chain, setting);
        }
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
        const auto timer = [&](const Request& request) {
            return frame_timer(engine_.prepare(request), engine_.executor());
        };
        const auto rounds = take_turns(std::array{timer(own), timer(model)}, 0);
        mark_.ms = quantile(rounds[0], 0.5);
        mark_.answer_ms = quantile(rounds[1], 0.5);
        mark_.is_tie = is_tie(rounds[0], rounds[1]) && is_tie(rounds[1], rounds[0]);
    }

    Engine& engine_;
    const Exercise& exercise_;
    const Chain answer_;
    const Chain& submission_;
    const std::string& variant_;
    Mark mark_;
};

}  // namespace

const Mark::Result* Mark::first_wrong() const {
    const auto wrong =
        std::ranges::find_if(results, [](const Result& result) { return !result.difference.agrees(); });
    return wrong != results.end() ? &*wrong : nullptr;
}

Mark mark_exercise(Engine& engine, const Chain& lesson, const Chain& submission, const std::string& variant,
                   std::optional<Size> size) {
    if (!lesson.exercise) throw Error("'{}' has no [exercise] to mark", lesson.name);
    return Marker(engine, *lesson.exercise, submission, variant)
        .mark(size ? std::span<const Size>(&*size, 1) : marked_sizes);
}

}  // namespace cleave
