#include "profiler/race.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "core/csv.hpp"
#include "engine/comparison.hpp"
#include "profiler/interleaved_timing.hpp"

namespace cleave {
namespace {

constexpr double race_budget_ms = 1500;

void set_times(RaceResults::Entry& entry, std::vector<double> rounds) {
    entry.median = quantile(rounds, 0.5);
    entry.low = quantile(rounds, 0.25);
    entry.high = quantile(rounds, 0.75);
    entry.least = quantile(rounds, 0);
    entry.most = quantile(rounds, 1);
    entry.rounds = std::move(rounds);
}

/// Sets each entry's verdict. A variant with a wrong picture cannot win. A variant ties for first place only
/// if all the faster ones do too.
void set_verdicts(std::vector<RaceResults::Entry>& entries) {
    std::vector<RaceResults::Entry*> ranking;
    for (RaceResults::Entry& entry : entries) {
        entry.verdict = entry.difference.agrees() ? RaceOutcome::Slower : RaceOutcome::Wrong;
        if (entry.difference.agrees()) ranking.push_back(&entry);
    }
    std::ranges::sort(ranking, {}, &RaceResults::Entry::median);
    ranking.at(0)->verdict = RaceOutcome::Fastest;
    for (std::size_t i = 1; i < ranking.size() && is_tie(ranking[0]->rounds, ranking[i]->rounds); ++i)
        ranking[0]->verdict = ranking[i]->verdict = RaceOutcome::Tie;
}

}  // namespace

RaceResults race_variants(Engine& engine, Request request, const Strings& variants) {
    const Executor& executor = engine.executor();
    request.sink = Sink::Native;
    RaceResults results{request.chain.name, executor.device().name};

    Request first = request;
    first.variant = variants.at(0);
    std::optional<Image> expected;
    std::vector<Timer> timers;
    for (const std::string& variant : variants) {
        request.variant = variant;
        const auto prepared = engine.prepare(request);
        const Plan& plan = prepared->run.plan();
        const Image picture = prepared->run.render(checked_frame, request.stop);
        if (!expected) expected = picture;
        results.size = picture.size;
        RaceResults::Entry& entry = results.entries.emplace_back(RaceResults::Entry{prepared->variant});
        entry.launches = prepared->run.kernel_launches(benchmark_frame(plan, 0).steps);
        entry.is_on_host = entry.launches == 0 && plan.has_host_calls();
        entry.difference = compare_with(first, *expected, picture, engine);
        entry.differences = differences(*expected, picture);
        timers.push_back(frame_timer(prepared, executor, request.stop));
    }
    auto rounds = time_interleaved(timers, race_budget_ms, request.stop);
    for (std::size_t i = 0; i < rounds.size(); ++i) set_times(results.entries[i], std::move(rounds[i]));
    set_verdicts(results.entries);
    return results;
}

std::string race_csv(const RaceResults& results) {
    std::string csv =
        "pipeline,device,width,height,variant,runs_on,launches,median_ms,q1_ms,q3_ms,min_ms,max_ms,rounds,"
        "times_fastest,verdict,agrees,difference\n";
    for (const RaceResults::Entry& entry : results.entries)
        csv += fmt::format("{},{},{},{},{},{},{},{:.5g},{:.5g},{:.5g},{:.5g},{:.5g},{},{:.4g},{},{},{:.3g}\n",
                           csv_text(results.pipeline), csv_text(results.device), results.size.width,
                           results.size.height, csv_text(entry.variant), entry.is_on_host ? "host" : "device",
                           entry.launches, entry.median, entry.low, entry.high, entry.least, entry.most,
                           entry.rounds.size(), entry.median / results.best_ms(), name_of(entry.verdict),
                           entry.difference.agrees(), entry.difference.share);
    return csv;
}

}  // namespace cleave
