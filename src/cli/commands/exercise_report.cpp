#include "cli/commands/exercise_report.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>

#include "cli/job_loading.hpp"
#include "cli/messages.hpp"
#include "cli/model_report.hpp"
#include "cli/report.hpp"
#include "core/csv.hpp"
#include "core/error.hpp"
#include "lessons/answer.hpp"
#include "lessons/lesson.hpp"
#include "lessons/marking.hpp"
#include "lessons/progress.hpp"
#include "model/fault_search.hpp"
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
    const int digits = d.tolerance < agreement_tolerance ? 8 : 4;
    return fmt::format(
        "the first wrong pixel is ({}, {}) of {}, at {}: channel {} is {:.{}g}, and should be {:.{}g}", d.x,
        d.y, subject_of(result), size_of(result), d.channel, d.actual, digits, d.expected, digits);
}

std::string times_of(const ExerciseResult& mark) {
    return fmt::format("{} a frame (model answer: {}){}", format_duration(*mark.ms),
                       format_duration(*mark.answer_ms), mark.is_tie ? ": a tie, within the noise" : "");
}

std::string first_reason(const ExerciseResult& mark) {
    return mark.error                      ? mark.error->what()
           : !mark.findings.empty()        ? mark.findings[0].as_error().text()
           : mark.first_wrong() != nullptr ? wrong_pixel(*mark.first_wrong())
                                           : mark.violations.at(0);
}

Json mark_json(const std::string& file, const ExerciseResult& mark) {
    const auto or_null = [](std::optional<double> ms) { return ms ? Json(*ms) : Json(); };
    const auto count_or_null = [](int count) { return count > 0 ? Json(count) : Json(); };
    Json json{{"file", file},
              {"ok", mark.passes()},
              {"faults", mark.violations},
              {"findings", findings_json(mark.findings)},
              {"not_checked", lines_of(mark.not_checked)},
              {"warnings", lines_of(mark.warnings)},
              {"launches", count_or_null(mark.launches)},
              {"answer_launches", count_or_null(mark.answer_launches)},
              {"ms", or_null(mark.ms)},
              {"answer_ms", or_null(mark.answer_ms)},
              {"results", Json::array()}};
    if (const auto& counts = mark.counts)
        json["counts"] = {{"active_lanes", counts->active_lanes},
                          {"coalescing", counts->coalescing},
                          {"bank_conflicts", counts->bank_conflicts},
                          {"accesses_per_pixel", counts->accesses_per_pixel},
                          {"operations_per_pixel", counts->operations_per_pixel},
                          {"items_per_pixel", counts->items_per_pixel}};
    if (!mark.passes()) json["error"] = first_reason(mark);
    for (const ExerciseResult::Result& result : mark.results) {
        Json& entry = json["results"].emplace_back(Json{{"size", {result.size.width, result.size.height}},
                                                        {"set", result.setting},
                                                        {"stage", result.stage}});
        entry.update(difference_json(result.difference));
    }
    return json;
}

constexpr std::string_view csv_header =
    "file,lesson,mark,reason,launches,active_lanes,coalescing,bank_conflicts\n";

std::string mark_csv(const std::string& file, const std::string& lesson, const ExerciseResult& mark) {
    const std::string reason = mark.passes() ? "" : first_reason(mark);
    const auto& counts = mark.counts;
    return fmt::format("{},{},{},{},{},{}\n", csv_text(file), csv_text(lesson),
                       mark.passes() ? "pass" : "fail", csv_text(reason.substr(0, reason.find('\n'))),
                       mark.launches > 0 ? std::to_string(mark.launches) : "",
                       counts ? fmt::format("{:.4f},{:.4f},{}", counts->active_lanes, counts->coalescing,
                                            counts->bank_conflicts)
                              : ",,");
}

/// A time earns no marks and differs from run to run, so the CSV has none.
ExerciseMarker::Timing timing_for(const MarkOptions& options) {
    return options.csv ? ExerciseMarker::Timing::Skipped : ExerciseMarker::Timing::Measured;
}

void print_mark(const ExerciseResult& mark) {
    for (const ExerciseResult::Result& result : mark.results)
        fmt::print("{:>9}  {}: {}\n", size_of(result), subject_of(result),
                   result.difference.agrees() ? "right" : "WRONG");
    if (mark.first_wrong() != nullptr) fmt::print("{:>9}  {}\n", "pixels", wrong_pixel(*mark.first_wrong()));
    if (mark.launches > 0)
        fmt::print("{:>9}  {} (model answer: {})\n", "launches", mark.launches, mark.answer_launches);
    if (const auto& counts = mark.counts)
        fmt::print(
            "{:>9}  active lanes {:.1f}%, coalescing {:.1f}%, bank conflicts {}; {:.3g} global accesses and "
            "{:.0f} operations a pixel\n",
            "model", 100 * counts->active_lanes, 100 * counts->coalescing, counts->bank_conflicts,
            counts->accesses_per_pixel, counts->operations_per_pixel);
    if (mark.ms) fmt::print("{:>9}  {}\n", "time", times_of(mark));
    for (const std::string& problem : mark.violations) fmt::print("{:>9}  {}\n", "to do", problem);
}

/// Marks one answer. If the answer cannot be opened, the error goes into the result, so that the other
/// answers are still marked.
ExerciseResult mark_file(const std::string& file, const Chain& lesson, const MarkOptions& options,
                         ExerciseMarker& marker, const Catalogue& catalogue) {
    Chain chain;
    try {
        chain = open_answer(file, lesson, catalogue);
    } catch (const Error& error) {
        return {.error = error};
    }
    ExerciseResult mark = marker.mark({chain}, timing_for(options));
    if (const std::string meant = std::filesystem::path(lesson_info_of(chain).answers).stem().string();
        !mark.passes() && !meant.empty() && lower_case(meant) != lower_case(lesson.name))
        mark.error = Error("it answers '{}', and not '{}'", meant, lesson.name);
    return mark;
}

}  // namespace

void mark_one(const MarkOptions& options, const Catalogue& catalogue, const Request& request) {
    const Chain lesson = catalogue.open(lesson_info_of(request.chain).answers);
    // The result is unused. The call throws for any answer that `mark_each` would refuse.
    open_answer(options.spec.pipeline, lesson, catalogue);
    auto [executor, engine] = CommandEngine(options, catalogue, Preflight::Purpose::Marking);
    const ExerciseResult mark = ExerciseMarker(engine, lesson, options.spec.size)
                                    .mark({request.chain, request.variant}, timing_for(options));
    print_warnings(mark.not_checked);
    print_warnings(mark.warnings);
    Json report{
        {"pipeline", request.chain.name}, {"lesson", lesson.name}, {"device", executor.device().name}};
    report.update(mark_json(options.spec.pipeline, mark));
    if (options.csv)
        fmt::print("{}{}", csv_header, mark_csv(options.spec.pipeline, lesson.name, mark));
    else
        options.json ? print_json(report) : print_mark(mark);
    model::require_no_findings(mark.findings);
    if (mark.error) throw Error(*mark.error);
    if (!mark.passes())
        throw Error("{} does not pass the exercise of '{}' yet", options.spec.pipeline, lesson.name);
    if (const std::string problem = record_passed_exercise(lesson_info_of(request.chain).answers);
        !problem.empty())
        print_message("{}\n", problem);
    if (!options.json && !options.csv)
        fmt::print("{} passes the exercise of '{}'.\n", options.spec.pipeline, lesson.name);
}

void mark_each(const MarkOptions& options, const Strings& files_or_folders, const Catalogue& catalogue) {
    const Chain lesson = catalogue.open(options.spec.pipeline);
    if (!lesson_info_of(lesson).exercise)
        throw Error(
            "'{}' has no [exercise] to mark; name the lesson, as in `cleave check cuts --each FOLDER`",
            lesson.name);
    const Strings files = find_chains(files_or_folders);
    auto [executor, engine] = CommandEngine(options, catalogue, Preflight::Purpose::Marking);
    Json report{{"lesson", lesson.name}, {"device", executor.device().name}};
    ExerciseMarker marker(engine, lesson, options.spec.size);
    if (options.csv) fmt::print("{}", csv_header);
    std::size_t passed = 0;
    for (const std::string& file : files) {
        const ExerciseResult mark = mark_file(file, lesson, options, marker, catalogue);
        passed += mark.passes() ? 1 : 0;
        report["submissions"].push_back(mark_json(file, mark));
        if (options.csv) fmt::print("{}", mark_csv(file, lesson.name, mark));
        if (options.json || options.csv) continue;
        const std::string remark = mark.passes() ? times_of(mark) : first_reason(mark);
        fmt::print("{}  {}: {}\n", mark.passes() ? "pass" : "FAIL", file,
                   remark.substr(0, remark.find('\n')));
        for (const Diagnostic& note : mark.not_checked) fmt::print("      {}\n", note.text());
        std::fflush(stdout);
    }
    report.update({{"passed", passed}, {"ok", passed == files.size()}});
    if (!options.csv)
        options.json ? print_json(report) : fmt::print("{} of {} pass.\n", passed, files.size());
    if (passed < files.size()) throw Error("{} of {} did not pass", files.size() - passed, files.size());
}

}  // namespace cleave
