#include "profiler/tuning/variant_judge.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stop_token>
#include <utility>

#include "core/error.hpp"
#include "core/timing/stopwatch.hpp"
#include "engine/comparison.hpp"

namespace cleave {
namespace {

constexpr double comparison_budget_ms = 400, final_budget_ms = 1500;

/// A variant that is this many times slower in a quick test is not timed any further.
constexpr double max_slowdown = 2.5;

KernelsKey key_of_kernels(const Plan& plan) {
    Hasher hasher;
    for (const Launch& launch : plan.launches) {
        hasher.add(launch.stages);
        if (launch.is_kernel())
            hasher.add(launch.kernel().code, launch.kernel().items, launch.kernel().group_size);
    }
    return hasher.finish<KernelsKey>();
}

}  // namespace

VariantJudge::VariantJudge(Engine& engine, Request request,
                           std::function<void(const TuningAttempt&)> on_attempt)
    : engine_(engine),
      request_(std::move(request)),
      on_attempt_(std::move(on_attempt)),
      best_(request_.chain.variants[0]) {
    request_.sink = Sink::Rgba8Buffer;
    const auto prepared = engine.prepare(request_);
    expected_ = prepared->run.render(checked_frame);
    default_timer_ = best_timer_ = frame_timer(prepared, engine.executor());
    best_ms_ = ms_by_kernels_[key_of_kernels(prepared->run.plan())] =
        quantile(time_interleaved({&best_timer_, 1}, 0)[0], 0.5);
    on_attempt_(
        attempts_.emplace_back(TuningAttempt{best_, AttemptOutcome::BestSoFar, best_ms_, "the default"}));
}

Request VariantJudge::with(const Variant& variant) const {
    Request request = request_;
    request.chain.variants = {variant};
    return request;
}

double VariantJudge::try_variant(const Variant& variant) {
    TuningAttempt attempt;
    try {
        const auto prepared = engine_.prepare(with(variant));
        const auto [known, is_new] =
            ms_by_kernels_.try_emplace(key_of_kernels(prepared->run.plan()), HUGE_VAL);
        if (!is_new) return known->second;
        attempt = judge(variant, prepared);
        known->second = attempt.ms.value_or(HUGE_VAL);
    } catch (const Error& error) {
        attempt = {.variant = variant, .outcome = AttemptOutcome::Failed, .remark = error.what()};
    }
    on_attempt_(attempts_.emplace_back(attempt));
    return attempt.ms.value_or(HUGE_VAL);
}

/// Returns the run's picture, or nothing if it takes too long, as it can when fusing multiplies the work. The
/// timeout allows a second for each launch, because its first slice waits for the driver's compiler.
std::optional<Image> VariantJudge::render_with_timeout(PlanRunner& run) const {
    const double timeout_ms =
        1000.0 * static_cast<double>(1 + run.plan().launches.size()) + 10 * max_slowdown * best_ms_;
    std::stop_source timeout;
    const Stopwatch spent;
    run.observe([&](std::size_t, const cl::Event&, double) {
        if (spent.ms() > timeout_ms) timeout.request_stop();
    });
    std::optional<Image> picture;
    try {
        picture = run.render(checked_frame, timeout.get_token());
    } catch (const Cancelled&) {
        picture.reset();
    }
    run.observe({});
    return picture;
}

TuningAttempt VariantJudge::judge(const Variant& variant, const std::shared_ptr<PreparedRun>& prepared) {
    const auto rejected = [&](const Difference& difference) {
        return TuningAttempt{.variant = variant,
                             .outcome = AttemptOutcome::Rejected,
                             .remark = "its picture " + in_words(difference)};
    };
    const auto picture = render_with_timeout(prepared->run);
    if (!picture)
        return {
            .variant = variant, .outcome = AttemptOutcome::Slower, .remark = "given up in its first frame"};
    if (const Difference shown = compare_with(request_, expected_, *picture, engine_); !shown.agrees())
        return rejected(shown);

    const std::array timers{best_timer_, frame_timer(prepared, engine_.executor())};
    const auto best_of_three = [&](const Timer& timer) { return std::min({timer(), timer(), timer()}); };
    if (const double ratio = best_of_three(timers[1]) / best_of_three(timers[0]); ratio > max_slowdown)
        return {variant, AttemptOutcome::Slower, ratio * best_ms_};

    const auto rounds = time_interleaved(timers, comparison_budget_ms);
    const double ms = best_ms_ * quantile(rounds[1], 0.5) / quantile(rounds[0], 0.5);
    if (is_tie(rounds[1], rounds[0]))
        return {variant, is_tie(rounds[0], rounds[1]) ? AttemptOutcome::Tie : AttemptOutcome::Slower, ms};

    // The native results are compared too, because `cleave render` keeps values that the window would clip.
    Request native = with(variant), reference = request_;
    native.sink = reference.sink = Sink::Native;
    if (const Difference kept = compare_with(reference, checked_picture(reference, engine_),
                                             checked_picture(native, engine_), engine_);
        !kept.agrees())
        return rejected(kept);
    best_ = variant;
    best_timer_ = timers[1];
    best_ms_ = ms;
    return {variant, AttemptOutcome::BestSoFar, ms};
}

Tuning VariantJudge::result() {
    const auto rounds = time_interleaved(std::array{best_timer_, default_timer_}, final_budget_ms);
    const Variant& default_variant = request_.chain.variants[0];
    const double ms = quantile(rounds[0], 0.5), default_ms = quantile(rounds[1], 0.5);
    const bool wins = !best_.runs_like(default_variant) && ms < default_ms;
    return {.winner = wins ? best_ : default_variant,
            .size = expected_.size,
            .ms = wins ? ms : default_ms,
            .default_ms = default_ms,
            .beats_default = wins,
            .attempts = attempts_};
}

}  // namespace cleave
