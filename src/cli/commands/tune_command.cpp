#include <fmt/format.h>

#include <memory>
#include <optional>
#include <string>

#include "chain/variants.hpp"
#include "cli/commands/commands.hpp"
#include "cli/job_loading.hpp"
#include "cli/messages.hpp"
#include "cli/report.hpp"
#include "core/timing/stopwatch.hpp"
#include "engine/tuning/tuning_store.hpp"
#include "profiler/tuning/tuner.hpp"
#include "startup/drivers.hpp"

namespace cleave {
namespace {

struct TuneOptions : JobOptions {
    double seconds = 45;
    bool exhaustive = false, forget = false;
};

Json variant_json(const Variant& variant) {
    return {{"description", in_words(variant)},
            {"fuse", variant.fuse ? Json(*variant.fuse) : Json("auto")},
            {"shape", variant.shape},
            {"group_sizes", variant.group_sizes},
            {"schedule", variant.schedule_in_words()}};
}

Json tuning_json(const Tuning& tuning) {
    Json json{{"winner", variant_json(tuning.winner)},
              {"ms", tuning.ms},
              {"default_ms", tuning.default_ms},
              {"beats_default", tuning.beats_default},
              {"finished", tuning.is_finished}};
    for (const TuningAttempt& attempt : tuning.attempts) {
        Json& entry = json["tried"].emplace_back(variant_json(attempt.variant));
        entry.update({{"outcome", name_of(attempt.outcome)},
                      {"ms", attempt.ms ? Json(*attempt.ms) : Json()},
                      {"remark", attempt.remark}});
    }
    return json;
}

void print_attempt(const TuningAttempt& attempt) {
    print_message("{:>9}  {:<11}  {}{}{}\n", attempt.ms ? format_duration(*attempt.ms) : "-",
                  name_of(attempt.outcome), in_words(attempt.variant), attempt.remark.empty() ? "" : ": ",
                  attempt.remark);
}

void print_tuning(const Tuning& tuning, const Json& report) {
    print_header(report);
    fmt::print("Tried {} in {:.0f} s{}.\n", tuning.attempts.size(), report["seconds"].get<double>(),
               tuning.is_finished ? "" : ", and ran out of time; --seconds gives more");
    if (tuning.beats_default)
        fmt::print("The winner: {}. A frame takes {}, where the default takes {}.\n", in_words(tuning.winner),
                   format_duration(tuning.ms), format_duration(tuning.default_ms));
    else
        fmt::print("Nothing beat the default: {}. A frame takes {}.\n", in_words(tuning.winner),
                   format_duration(tuning.ms));
    fmt::print("Later runs on this device use it, unless they name a variant. It is kept in {}.\n",
               report["file"].get<std::string>());
}

void forget(const TuneOptions& options, const Chain& chain, const Catalogue& catalogue,
            const Device& device) {
    const bool was_known = TuningStore(device).forget(chain, catalogue);
    if (options.json)
        return print_json({{"pipeline", chain.name}, {"device", device.name}, {"forgotten", was_known}});
    fmt::print("{} for {} on {}.\n", was_known ? "Forgot what was found" : "Nothing had been found",
               chain.name, device.name);
}

void run_tune(const TuneOptions& options, const Catalogue& catalogue) {
    const Request request =
        load_checked_job(options, catalogue, options.spec.size.value_or(OutputSizing{}.bounds)).request;
    const Device device = choose_device(start_drivers(), options.device);
    if (options.forget) return forget(options, request.chain, catalogue, device);

    const Stopwatch spent;
    auto [executor, engine] = CommandEngine(options, catalogue, device);
    const Tuning tuning = tune(
        engine, request, options.exhaustive ? std::nullopt : std::optional(options.seconds), print_attempt);
    Json report = report_header(request.chain.name, device.name, tuning.size);
    report.update({{"driver", device.driver},
                   {"seconds", spent.ms() / 1000},
                   {"file", TuningStore(device)
                                .remember(request.chain, catalogue, tuning.winner, tuning.size, tuning.ms)
                                .string()}});
    report.update(tuning_json(tuning));
    options.json ? print_json(report) : print_tuning(tuning, report);
}

}  // namespace

void add_tune_command(CommandLine& line) {
    const auto options = std::make_shared<TuneOptions>();
    const auto run = [options](const Catalogue& catalogue) { run_tune(*options, catalogue); };
    Command& command = line.add("tune", "Find the fastest cuts, shape and work-groups, and remember them",
                                options->json, run);
    add_job_options(command, *options);
    require_pipeline(command, "tune", *options);
    command.option("--seconds", options->seconds, "Try nothing new after this long (default 45)")
        .number(0, 1e6)
        .value_name("S");
    command.flag("--exhaustive", options->exhaustive, "Try every way, however long that takes")
        .excludes({"--seconds"});
    command.flag("--forget", options->forget, "Forget what was found for this pipeline and device");
    command.check([options](const Strings& given) {
        if (options->forget) refuse_unused(given, {"--seconds", "--exhaustive"}, "with --forget");
    });
}

}  // namespace cleave
