#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <string>

#include "cli/commands/commands.hpp"
#include "cli/job_loading.hpp"
#include "cli/report.hpp"
#include "lessons/lesson.hpp"
#include "platform/files.hpp"
#include "profiler/race.hpp"

namespace cleave {
namespace {

struct RaceOptions : JobOptions {
    std::string csv;
};

using Entry = RaceResults::Entry;

Json race_results_json(const RaceResults& race_results) {
    Json json = report_header(race_results.pipeline, race_results.device, race_results.size);
    for (const Entry& entry : race_results.entries)
        json["results"].push_back({{"variant", entry.variant},
                                   {"runs_on", entry.is_on_host ? "host" : "device"},
                                   {"launches", entry.launches},
                                   {"frame_ms",
                                    {{"median", entry.median},
                                     {"q1", entry.low},
                                     {"q3", entry.high},
                                     {"min", entry.least},
                                     {"max", entry.most}}},
                                   {"rounds", entry.rounds},
                                   {"verdict", name_of(entry.verdict)},
                                   {"agrees", entry.difference.agrees()},
                                   {"difference", entry.difference.share}});
    json["outcome"] = race_results.outcome();
    if (!race_results.note.empty()) json["note"] = race_results.note;
    return json;
}

/// Returns a text bar that is solid up to the first quartile of the times, and shaded up to the third.
std::string bar_of(const Entry& entry, double longest_ms) {
    constexpr int cells = 20;
    std::string bar;
    for (int cell = 0; cell < cells; ++cell) {
        const double ms = cell * longest_ms / cells;
        bar += ms < entry.low ? "█" : ms < entry.high ? "░" : " ";
    }
    return bar;
}

void print_race_results(const RaceResults& race_results) {
    print_header(report_header(race_results.pipeline, race_results.device, race_results.size));
    std::size_t width = 8;
    for (const Entry& entry : race_results.entries) width = std::max(width, entry.variant.size());
    const double longest_ms = std::ranges::max(race_results.entries, {}, &Entry::high).high;
    fmt::print("\n{:<{}} {:>9} {:>6} {:20} {:>8} {:>8}  {}\n", "variant", width, "median", "spread", "", "",
               "launches", "picture");
    for (const Entry& entry : race_results.entries)
        fmt::print(
            "{:<{}} {:>9} {:>6} {} {:>8} {:>8}  {}\n", entry.variant, width, format_duration(entry.median),
            fmt::format("±{:.0f}%", 50 * (entry.high - entry.low) / entry.median), bar_of(entry, longest_ms),
            race_results.rank_text(entry), entry.is_on_host ? "host" : std::to_string(entry.launches),
            &entry == race_results.entries.data() ? "the reference" : in_words(entry.difference));
    fmt::print("\n{}\n", race_results.outcome());
    if (!race_results.note.empty()) fmt::print("{}\n", race_results.note);
}

void run_race(const RaceOptions& options, const Catalogue& catalogue) {
    Job job = load_checked_job(options, catalogue, options.spec.size.value_or(OutputSizing{}.bounds));
    refuse_to_replace(options.csv, job);
    Request& request = job.request;
    if (!options.csv.empty()) require_writable(options.csv);
    auto [executor, engine] = CommandEngine(options, catalogue);
    include_tuning(request, options, catalogue, executor.device());

    print_warnings(engine.prepare(request)->warnings);

    // A race needs two variants. The variant that the user names races the default one. If the user names the
    // default, all variants race.
    if (lower_case(request.variant) == lower_case(request.chain.variants[0].name)) request.variant.clear();
    Strings variants = variants_to_run(request);
    if (const std::string& usual = request.chain.variants[0].name; variants[0] != usual)
        variants.insert(variants.begin(), usual);
    RaceResults race_results = race_variants(engine, request, variants);
    race_results.note = race_note(request.chain, executor.device().is_cpu());
    options.json ? print_json(race_results_json(race_results)) : print_race_results(race_results);
    if (!options.csv.empty()) write_file(options.csv, race_csv(race_results));
}

}  // namespace

void add_race_command(CommandLine& line) {
    const auto options = std::make_shared<RaceOptions>();
    const auto run = [options](const Catalogue& catalogue) { run_race(*options, catalogue); };
    Command& command = line.add("race", "Time the variants in turn, and say which wins", options->json, run);
    add_job_options(command, *options);
    add_variant_options(command, *options);
    require_pipeline(command, "race", *options);
    command.option("--csv", options->csv, "Write the results there too").value_name("FILE");
}

}  // namespace cleave
