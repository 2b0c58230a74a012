#include "profiler/race.hpp"

#include <algorithm>

#include "engine/comparison.hpp"
#include "profiler/benchmark.hpp"
#include "profiler/interleaved_timing.hpp"

namespace cleave {
namespace {

constexpr double race_budget_ms = 1500;

void take_times(RaceResults::Entry& entry, std::vector<double> rounds) {
    entry.median = quantile(rounds, 0.5);
    entry.low = quantile(rounds, 0.25);
    entry.high = quantile(rounds, 0.75);
    entry.least = quantile(rounds, 0);
    entry.most = quantile(rounds, 1);
    entry.rounds = std::move(rounds);
}

/// A wrong picture cannot win, and none shares the lead from behind one that is slower.
void judge(std::vector<RaceResults::Entry>& entries) {
    std::vector<RaceResults::Entry*> order;
    for (RaceResults::Entry& entry : entries) {
        entry.verdict = entry.difference.agrees() ? Verdict::Slower : Verdict::Wrong;
        if (entry.difference.agrees()) order.push_back(&entry);
    }
    std::ranges::sort(order, {}, &RaceResults::Entry::median);
    order.at(0)->verdict = Verdict::Fastest;
    for (std::size_t i = 1; i < order.size() && is_tie(order[0]->rounds, order[i]->rounds); ++i)
        order[0]->verdict = order[i]->verdict = Verdict::Tie;
}

/// Quoted, and never a formula to a spreadsheet.
std::string csv_text(std::string_view text) {
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
    for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

}  // namespace

RaceResults race_variants(Engine& engine, Request request, const Strings& variants) {
    const Executor& executor = engine.executor();
    request.sink = Sink::Native;
    RaceResults race_results{request.chain.name, executor.device().name};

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
        race_results.size = picture.size;
        RaceResults::Entry& entry = race_results.entries.emplace_back(RaceResults::Entry{prepared->variant});
        entry.launches = plan.kernel_launches(timed_frame(plan, 0).steps);
        entry.is_on_host = entry.launches == 0 && plan.has_host_calls();
        entry.difference = compare_with(first, *expected, picture, engine);
        entry.differences = differences(*expected, picture);
        timers.push_back(frame_timer(prepared, executor, request.stop));
    }
    auto rounds = time_interleaved(timers, race_budget_ms, request.stop);
    for (std::size_t i = 0; i < rounds.size(); ++i) take_times(race_results.entries[i], std::move(rounds[i]));
    judge(race_results.entries);
    return race_results;
}

std::string race_csv(const RaceResults& race_results) {
    std::string csv =
        "pipeline,device,width,height,variant,runs_on,launches,median_ms,q1_ms,q3_ms,min_ms,max_ms,rounds,"
        "times_fastest,verdict,agrees,difference\n";
    for (const RaceResults::Entry& r : race_results.entries)
        csv += fmt::format("{},{},{},{},{},{},{},{:.5g},{:.5g},{:.5g},{:.5g},{:.5g},{},{:.4g},{},{},{:.3g}\n",
                           csv_text(race_results.pipeline), csv_text(race_results.device),
                           race_results.size.width, race_results.size.height, csv_text(r.variant),
                           r.is_on_host ? "host" : "device", r.launches, r.median, r.low, r.high, r.least,
                           r.most, r.rounds.size(), r.median / race_results.best_ms(), name_of(r.verdict),
                           r.difference.agrees(), r.difference.share);
    return csv;
}

}  // namespace cleave
