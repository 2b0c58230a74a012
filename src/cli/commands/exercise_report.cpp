#include "cli/commands/exercise_report.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>

#include "cli/job_loading.hpp"
#include "cli/report.hpp"
#include "core/error.hpp"
#include "lessons/answer.hpp"
#include "lessons/lesson.hpp"
#include "lessons/marking.hpp"
#include "render/batch.hpp"

namespace cleave {
namespace {

std::string size_of(const ExerciseResult::Result& result) {
    return fmt::format("{}x{}", result.size.width, result.size.height);
}

std::string subject_of(const ExerciseResult::Result& result) {
    return !result.stage.empty()     ? fmt::format("the stage '{}'", result.stage)
           : !result.setting.empty() ? "the picture with " + result.setting
                                     : "the picture";
}

std::string wrong_pixel(const ExerciseResult::Result& result) {
    const Difference& d = result.difference;
    return fmt::format(
        "the first wrong pixel is ({}, {}) of {}, at {}: channel {} is {:.4g}, and should be {:.4g}", d.x,
        d.y, subject_of(result), size_of(result), d.channel, d.actual, d.expected);
}

std::string times_of(const ExerciseResult& mark) {
    return fmt::format("{} a frame (model answer: {}){}", format_duration(*mark.ms),
                       format_duration(*mark.answer_ms), mark.is_tie ? ": a tie, within the noise" : "");
}

std::string first_reason(const ExerciseResult& mark) {
    return mark.error                      ? mark.error->what()
           : mark.first_wrong() != nullptr ? wrong_pixel(*mark.first_wrong())
                                           : mark.violations.at(0);
}

Json mark_json(const std::string& file, const ExerciseResult& mark) {
    const auto or_null = [](std::optional<double> ms) { return ms ? Json(*ms) : Json(); };
    const auto count_or_null = [](int count) { return count > 0 ? Json(count) : Json(); };
    Json json{{"file", file},
              {"ok", mark.passes()},
              {"faults", mark.violations},
              {"warnings", lines_of(mark.warnings)},
              {"launches", count_or_null(mark.launches)},
              {"answer_launches", count_or_null(mark.answer_launches)},
              {"ms", or_null(mark.ms)},
              {"answer_ms", or_null(mark.answer_ms)},
              {"results", Json::array()}};
    if (!mark.passes()) json["error"] = first_reason(mark);
    for (const ExerciseResult::Result& result : mark.results) {
        Json& entry = json["results"].emplace_back(Json{{"size", {result.size.width, result.size.height}},
                                                        {"set", result.setting},
                                                        {"stage", result.stage}});
        entry.update(difference_json(result.difference));
    }
    return json;
}

void print_mark(const ExerciseResult& mark) {
    for (const ExerciseResult::Result& result : mark.results)
        fmt::print("{:>9}  {}: {}\n", size_of(result), subject_of(result),
                   result.difference.agrees() ? "right" : "WRONG");
    if (mark.first_wrong() != nullptr) fmt::print("{:>9}  {}\n", "pixels", wrong_pixel(*mark.first_wrong()));
    if (mark.launches > 0)
        fmt::print("{:>9}  {} (model answer: {})\n", "launches", mark.launches, mark.answer_launches);
    if (mark.ms) fmt::print("{:>9}  {}\n", "time", times_of(mark));
    for (const std::string& problem : mark.violations) fmt::print("{:>9}  {}\n", "to do", problem);
}

/// Marks one answer. If the answer cannot be opened, the error goes into the result, so that the other
/// answers are still marked.
ExerciseResult mark_file(const std::string& file, const Chain& lesson, const JobOptions& options,
                         Engine& engine) {
    Chain chain;
    try {
        chain = open_answer(file, lesson, engine.catalogue());
    } catch (const Error& error) {
        return {.error = error};
    }
    ExerciseResult mark = mark_exercise(engine, lesson, chain, {}, options.spec.size);
    if (const std::string meant = std::filesystem::path(lesson_info_of(chain).answers).stem().string();
        !mark.passes() && !meant.empty() && lower_case(meant) != lower_case(lesson.name))
        mark.error = Error("it answers '{}', and not '{}'", meant, lesson.name);
    return mark;
}

}  // namespace

void mark_one(const JobOptions& options, const Catalogue& catalogue, const Request& request) {
    const Chain lesson = catalogue.open(lesson_info_of(request.chain).answers);
    // The result is unused. The call throws for any answer that `mark_each` would refuse.
    open_answer(options.spec.pipeline, lesson, catalogue);
    auto [executor, engine] = CommandEngine(options, catalogue, Preflight::Purpose::Marking);
    const ExerciseResult mark =
        mark_exercise(engine, lesson, request.chain, request.variant, options.spec.size);
    print_warnings(mark.warnings);
    Json report{
        {"pipeline", request.chain.name}, {"lesson", lesson.name}, {"device", executor.device().name}};
    report.update(mark_json(options.spec.pipeline, mark));
    options.json ? print_json(report) : print_mark(mark);
    if (mark.error) throw Error(*mark.error);
    if (!mark.passes())
        throw Error("{} does not pass the exercise of '{}' yet", options.spec.pipeline, lesson.name);
    if (!options.json) fmt::print("{} passes the exercise of '{}'.\n", options.spec.pipeline, lesson.name);
}

void mark_each(const JobOptions& options, const Strings& files_or_folders, const Catalogue& catalogue) {
    const Chain lesson = catalogue.open(options.spec.pipeline);
    if (!lesson_info_of(lesson).exercise)
        throw Error(
            "'{}' has no [exercise] to mark; name the lesson, as in `cleave check cuts --each FOLDER`",
            lesson.name);
    const Strings files = find_chains(files_or_folders);
    auto [executor, engine] = CommandEngine(options, catalogue, Preflight::Purpose::Marking);
    Json report{{"lesson", lesson.name}, {"device", executor.device().name}};
    std::size_t passed = 0;
    for (const std::string& file : files) {
        const ExerciseResult mark = mark_file(file, lesson, options, engine);
        passed += mark.passes() ? 1 : 0;
        report["submissions"].push_back(mark_json(file, mark));
        if (options.json) continue;
        const std::string remark = mark.passes() ? times_of(mark) : first_reason(mark);
        fmt::print("{}  {}: {}\n", mark.passes() ? "pass" : "FAIL", file,
                   remark.substr(0, remark.find('\n')));
        std::fflush(stdout);
    }
    report.update({{"passed", passed}, {"ok", passed == files.size()}});
    options.json ? print_json(report) : fmt::print("{} of {} pass.\n", passed, files.size());
    if (passed < files.size()) throw Error("{} of {} did not pass", files.size() - passed, files.size());
}

}  // namespace cleave
