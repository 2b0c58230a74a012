#include "lessons/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace cleave {
namespace {

/// Returns the words and signs that the compiler sees in a chain's own code, each with the place where it
/// first appears. `__local` also counts as `local`, `work_group_barrier` as `barrier`, and `+=` as `+`.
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
                if (word.text == "work_group_barrier") places.emplace("barrier", place.text());
                if (word.text.starts_with("__")) places.emplace(word.text.substr(2), place.text());
                if (word.text.find_first_not_of("+-*/%<>=!&|^") == std::string::npos)
                    for (const char sign : word.text) places.emplace(std::string(1, sign), place.text());
            }
        }
    }
    return places;
}

bool ends_a_launch(const Plan& plan, const std::string& stage) {
    return std::ranges::any_of(plan.launches, [&](const Launch& launch) {
        return !launch.stages.empty() && launch.stages.back() == stage;
    });
}

bool uses_images(const StageUse& use) {
    return std::ranges::any_of(use.stage->passes,
                               [](const auto& pass) { return pass->may_call("read_image write_image"); });
}

}  // namespace

int own_launches(const Plan& plan) {
    int count = 0;
    for (std::size_t i = 0; i < plan.launches.size(); ++i)
        count += plan.launches[i].stages.empty() ? 0 : plan.repeats_of(i);
    return count;
}

bool has_stage(const Plan& plan, const std::string& stage) {
    return std::ranges::any_of(
        plan.launches, [&](const Launch& launch) { return std::ranges::count(launch.stages, stage) > 0; });
}

Strings launch_violations(const Plan& plan, const Exercise& exercise, const Plan& model) {
    Strings violations;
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
    return violations;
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

Strings measuring_violations(const Chain& chain, const Exercise& exercise, const Chain& model) {
    Strings violations;
    if (!exercise.targets.has_any()) return violations;
    const std::string library = std::string(built_in_prefix) + "kernels/";
    const bool counts_accesses =
        exercise.targets.least_coalescing || exercise.targets.most_accesses_per_pixel;
    for (const StageUse& use : chain.stages) {
        const auto is_same = [&](const StageUse& other) { return other.stage->path == use.stage->path; };
        if (use.stage->path.starts_with(library) && std::ranges::none_of(model.stages, is_same))
            violations.push_back(
                fmt::format("'{}' is a built-in stage, and the exercise is to write your own", use.name));
        else if (counts_accesses && uses_images(use) && std::ranges::none_of(model.stages, uses_images))
            violations.push_back(
                fmt::format("'{}' uses images, whose accesses are not counted; use buffers", use.name));
    }
    return violations;
}

}  // namespace cleave
