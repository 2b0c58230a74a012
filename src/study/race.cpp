#include "study/race.hpp"

#include <algorithm>

#include "engine/benchmark.hpp"
#include "engine/comparison.hpp"
#include "study/turns.hpp"

namespace cleave {
namespace {

constexpr double race_budget_ms = 1500;

void take_times(Standings::Runner& runner, std::vector<double> rounds) {
    runner.median = quantile(rounds, 0.5);
    runner.low = quantile(rounds, 0.25);
    runner.high = quantile(rounds, 0.75);
    runner.least = quantile(rounds, 0);
    runner.most = quantile(rounds, 1);
    runner.rounds = std::move(rounds);
}

/// A wrong picture cannot win, and none shares the lead from behind one that is slower.
void judge(std::vector<Standings::Runner>& runners) {
    std::vector<Standings::Runner*> order;
    for (Standings::Runner& runner : runners) {
        runner.verdict = runner.difference.agrees() ? Verdict::Slower : Verdict::Wrong;
        if (runner.difference.agrees()) order.push_back(&runner);
    }
    std::ranges::sort(order, {}, &Standings::Runner::median);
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

Standings race_variants(Engine& engine, Request request, const Names& variants) {
    const Executor& executor = engine.executor();
    request.sink = Sink::Native;
    Standings standings{request.chain.name, executor.device().name};
    if (request.chain.lesson && executor.device().is_cpu()) standings.note = request.chain.lesson->on_cpu;

    Request first = request;
    first.variant = variants.at(0);
    std::optional<Image> expected;
    std::vector<Timer> timers;
    for (const std::string& variant : variants) {
        request.variant = variant;
        const auto prepared = engine.prepare(request);
        const Plan& plan = prepared->run.plan();
        const Image picture = prepared->run.render(checked_moment, request.stop);
        if (!expected) expected = picture;
        standings.size = picture.size;
        Standings::Runner& runner = standings.runners.emplace_back(Standings::Runner{prepared->variant});
        runner.launches = plan.kernel_launches(timed_moment(plan, 0).steps);
        runner.is_on_host =
            runner.launches == 0 && std::ranges::count(plan.launches, Launch::Kind::Host, &Launch::kind) > 0;
        runner.difference = compare_with(first, *expected, picture, engine);
        runner.differences = differences(*expected, picture);
        timers.push_back(frame_timer(prepared, executor, request.stop));
    }
    auto rounds = take_turns(timers, race_budget_ms, request.stop);
    for (std::size_t i = 0; i < rounds.size(); ++i) take_times(standings.runners[i], std::move(rounds[i]));
    judge(standings.runners);
    return standings;
}

std::string standings_csv(const Standings& standings) {
    std::string csv =
        "pipeline,device,width,height,variant,runs_on,launches,median_ms,q1_ms,q3_ms,min_ms,max_ms,rounds,"
        "times_fastest,verdict,agrees,difference\n";
    for (const Standings::Runner& r : standings.runners)
        csv += fmt::format("{},{},{},{},{},{},{},{:.5g},{:.5g},{:.5g},{:.5g},{:.5g},{},{:.4g},{},{},{:.3g}\n",
                           csv_text(standings.pipeline), csv_text(standings.device), standings.size.width,
                           standings.size.height, csv_text(r.variant), r.is_on_host ? "host" : "device",
                           r.launches, r.median, r.low, r.high, r.least, r.most, r.rounds.size(),
                           r.median / standings.best_ms(), name_of(r.verdict), r.difference.agrees(),
                           r.difference.share);
    return csv;
}

}  // namespace cleave
