#include "chain/variants.hpp"
#include "cli/commands/commands.hpp"
#include "cli/device_choice.hpp"
#include "cli/messages.hpp"
#include "cli/report.hpp"
#include "core/stopwatch.hpp"
#include "engine/job.hpp"
#include "engine/tuning_store.hpp"
#include "profiler/tuning/tuner.hpp"

namespace cleave {
namespace {

Json variant_json(const Variant& variant) {
    return {{"description", in_words(variant)},
            {"fuse", variant.fuse ? Json(*variant.fuse) : Json("auto")},
            {"shape", variant.shape},
            {"group_sizes", variant.group_sizes}};
}

Json tuning_json(const Tuning& tuning) {
    Json json{{"winner", variant_json(tuning.winner)},
              {"ms", tuning.ms},
              {"default_ms", tuning.default_ms},
              {"beats_default", tuning.beats_default},
              {"finished", tuning.is_finished}};
    for (const TuningAttempt& attempt : tuning.attempts) {
        Json& entry = json["tried"].emplace_back(variant_json(attempt.variant));
        entry.update({{"outcome", attempt.outcome},
                      {"ms", attempt.ms ? Json(*attempt.ms) : Json()},
                      {"remark", attempt.remark}});
    }
    return json;
}

void print_attempt(const TuningAttempt& attempt) {
    print_message("{:>9}  {:<11}  {}{}{}\n", attempt.ms ? format_duration(*attempt.ms) : "-", attempt.outcome,
                  in_words(attempt.variant), attempt.remark.empty() ? "" : ": ", attempt.remark);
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

void forget(const Options& options, const Chain& chain, const Device& device) {
    const bool was_known = TuningStore(device).forget(chain);
    if (options.json)
        return print_json({{"pipeline", chain.name}, {"device", device.name}, {"forgotten", was_known}});
    fmt::print("{} for {} on {}.\n", was_known ? "Forgot what was found" : "Nothing had been found",
               chain.name, device.name);
}

}  // namespace

void tune_command(const Options& options, const Catalogue& catalogue) {
    const Request request =
        load_job(options, catalogue, options.size.value_or(OutputSizing{}.bounds)).request;
    const Device device = choose_device(list_devices(), options.device);
    if (options.forget) return forget(options, request.chain, device);

    const Stopwatch spent;
    Executor executor(device);
    Engine engine(catalogue, executor, preflight_for(options, device));
    const Tuning tuning = tune(
        engine, request, options.exhaustive ? std::nullopt : std::optional(options.seconds), print_attempt);
    Json report = report_header(request.chain.name, device.name, tuning.size);
    report.update(
        {{"driver", device.driver},
         {"seconds", spent.ms() / 1000},
         {"file",
          TuningStore(device).remember(request.chain, tuning.winner, tuning.size, tuning.ms).string()}});
    report.update(tuning_json(tuning));
    options.json ? print_json(report) : print_tuning(tuning, report);
}

}  // namespace cleave
