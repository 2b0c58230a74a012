#include "runtime/preflight/preflight.hpp"

#include <fmt/format.h>

#include <vector>

#include "core/timing/statistics.hpp"
#include "runtime/preflight/address_check.hpp"

namespace cleave {
namespace {

/// An endless loop runs into all three timeouts in turn, and must be reported within 20 s on a CPU.
constexpr double miniature_limit_s = 1, small_part_limit_s = 4, real_limit_s = 5;
constexpr double long_preflight_ms = 2000;
constexpr std::size_t max_results = 4096;

/// Returns a key that is equal for plans with the same buffers, code and work-items, whatever their
/// arguments.
AttemptKey key_without_arguments(const Plan& plan) {
    Hasher hasher;
    hasher.add(plan.buffers, plan.loops);
    for (const Launch& launch : plan.launches)
        if (launch.is_kernel())
            hasher.add(launch.kernel().code, launch.kernel().items, launch.kernel().group_size);
    return hasher.finish<AttemptKey>();
}

double times_larger(const Plan& real, const Plan& miniature) {
    return static_cast<double>(real.size.area()) / static_cast<double>(miniature.size.area());
}

PreflightRequest in_small_parts(Plan plan, PreflightProgress stop_after = {}) {
    return {std::move(plan), small_part_limit_s, true, std::move(stop_after)};
}

}  // namespace

Preflight::Preflight(const Strings& server, const Device& device, Purpose purpose)
    : purpose_(purpose),
      is_on_cpu_(device.is_cpu()),
      process_(server, device, {.is_background = purpose == Purpose::Addresses}) {
    if (is_on_cpu_ || purpose == Purpose::Background) return;
    const std::vector<Device> devices = list_devices();
    if (const Device* cpu = companion_cpu(device, devices))
        address_check_ = std::make_unique<AddressCheck>(server, *cpu);
}

Preflight::~Preflight() = default;

void Preflight::cancel_when(std::function<bool()> give_up) {
    const double min_ms = purpose_ == Purpose::Addresses ? 0 : long_preflight_ms;
    give_up_ = [min_ms, give_up = std::move(give_up)](double ms) { return ms >= min_ms && give_up(); };
}

void Preflight::approve(const Task& task, const std::function<Plans()>& per_pixel) {
    const auto small_plan_key = [&] {
        return key_of<AttemptKey>(task.plans.miniature ? *task.plans.miniature : task.plans.real);
    };
    // A batch runs one plan on many inputs, and would be very slow if each input waited for the CPU.
    const bool awaits_cpu =
        address_check_ && purpose_ != Purpose::Editing && !passed_on_cpu_.contains(small_plan_key());
    if (awaits_cpu || (address_check_ && purpose_ == Purpose::Editing)) address_check_->submit(task);
    try {
        try_on_device(task, per_pixel);
    } catch (const KernelCrash& crash) {
        if (!task.setting) throw;
        throw KernelCrash(crash.diagnostics()[0], fmt::format(" (with {})", *task.setting));
    }
    if (!awaits_cpu) return;
    if (const auto out_of_bounds = address_check_->wait()) throw KernelCrash(*out_of_bounds);
    passed_on_cpu_.insert(small_plan_key());
}

std::optional<KernelCrash> Preflight::take_late_crash() {
    return address_check_ ? address_check_->take() : std::nullopt;
}

void Preflight::try_on_device(const Task& task, const std::function<Plans()>& per_pixel) {
    if (task.inputs != inputs_ || results_.size() >= max_results) {
        inputs_ = task.inputs;
        results_.clear();
        passed_.clear();
    }
    const auto& [plan, miniature] = task.plans;
    const CodeKey code = plan.users_code().value();
    // Values that are only being probed will not run afterwards, so slow code need not finish with them.
    const bool will_run = !task.setting && purpose_ != Purpose::Background;

    std::optional<PreflightResult> small;
    if (miniature && !crashed_code_.contains(code)) {
        const double scale = times_larger(plan, *miniature);
        small =
            run_attempt({*miniature, [&] { return per_pixel().miniature.value_or(*task.plans.miniature); },
                         miniature_limit_s, scale, will_run});
        if (small->is_safe() && !is_quick_enough_to_try(task, small->ms * scale)) return;
        if (has_blocked_gpu(*small)) report_crash(*small, code);
        // A kernel may be written for large pictures or for one size, so only a failure at the real size
        // counts.
        if (!small->is_safe()) crashed_code_.insert(code);
    }
    if (small && small->kind == PreflightResult::Kind::Hung) {
        // After one hang, there is no time to rerun a second one in small parts.
        const PreflightResult real = result_of({plan, real_limit_s});
        if (real.kind == PreflightResult::Kind::Hung)
            report_crash(real.progress.stages == small->progress.stages ? real : *small, code);
    }
    const bool has_finished = small && small->is_safe();
    const PreflightResult real =
        run_attempt({plan, [&] { return per_pixel().real; }, real_limit_s, 1, will_run && !has_finished});
    if (!real.is_safe()) report_crash(real, code);
    passed_.insert(key_without_arguments(plan));
}

bool Preflight::is_quick_enough_to_try(const Task& task, double running_ms) const {
    // Setting up the buffers takes about this long for each pixel, however fast the kernel is.
    constexpr double setup_ms = 2e-5;
    const Plan& plan = task.plans.real;
    const bool is_new = !passed_.contains(key_without_arguments(plan));
    return running_ms + setup_ms * static_cast<double>(plan.size.area()) <=
           (is_new ? task.budget.new_code_ms : task.budget.new_values_ms);
}

bool Preflight::has_blocked_gpu(const PreflightResult& result) const {
    return result.kind == PreflightResult::Kind::Reset ||
           (result.kind == PreflightResult::Kind::Hung && !is_on_cpu_);
}

void Preflight::report_crash(const PreflightResult& result, CodeKey code) {
    crashed_code_.insert(code);
    throw KernelCrash(result.diagnostic,
                      result.kind == PreflightResult::Kind::Hung
                          ? ": look for a loop that cannot end. If it is only slow, give --no-trial"
                          : "");
}

// If an attempt times out, it is rerun in small parts. Slow code finishes one part after another, whereas an
// endless loop does not.
PreflightResult Preflight::run_attempt(const Attempt& attempt) {
    if (purpose_ == Purpose::Addresses) return check_addresses(attempt);
    PreflightResult whole = result_of({attempt.plan, attempt.limit_s});
    if (whole.kind != PreflightResult::Kind::Hung && whole.kind != PreflightResult::Kind::Slow) return whole;

    const bool takes_bands = is_on_cpu_ && whole.slicing == KernelCall::Slicing::ByOrigin;
    const Plan plan = takes_bands ? attempt.per_pixel() : attempt.plan;
    PreflightResult in_parts =
        whole.kind == PreflightResult::Kind::Hung ? result_of(in_small_parts(plan, whole.progress)) : whole;
    if (!in_parts.is_safe()) return in_parts;
    refuse_if_too_slow(whole, in_parts.ms * attempt.scale);
    return in_parts.kind == PreflightResult::Kind::Slow && attempt.must_finish
               ? result_of(in_small_parts(plan))
               : in_parts;
}

// A CPU keeps the private arrays of a whole work-group on one stack, which correct code can overflow. A crash
// therefore counts only if it also happens in small parts.
PreflightResult Preflight::check_addresses(const Attempt& attempt) {
    PreflightResult result = result_of({attempt.plan, attempt.limit_s});
    if (result.kind == PreflightResult::Kind::OutOfBounds)
        result = result_of(in_small_parts(attempt.plan, result.progress));
    return result.kind == PreflightResult::Kind::OutOfBounds ? result : PreflightResult{.ms = result.ms};
}

void Preflight::refuse_if_too_slow(const PreflightResult& result, double expected_ms) const {
    constexpr double max_marking_ms = 10'000, max_unsliced_launch_ms = 30'000;
    const std::string is_slow =
        fmt::format(". It is not stuck, but would take about {}", format_duration(expected_ms));
    if (purpose_ == Purpose::Marking && expected_ms > max_marking_ms)
        throw KernelCrash(result.diagnostic, is_slow + ", which is too long to mark");
    if (purpose_ == Purpose::Editing && result.slicing == KernelCall::Slicing::None &&
        expected_ms > max_unsliced_launch_ms)
        throw KernelCrash(result.diagnostic,
                          is_slow +
                              " in one launch, which nothing could interrupt. "
                              "Let it be sliced, with //@ slices = true, or use `cleave render`");
}

PreflightResult Preflight::result_of(PreflightRequest request) {
    const auto key = key_of<AttemptKey>(request.plan, request.in_small_parts, request.stop_after.stages);
    if (const auto known = results_.find(key); known != results_.end()) return known->second;
    const CodeKey code = request.plan.users_code().value();
    if (const auto refusal = resets_.reason_to_delay(code)) throw KernelCrash(*refusal, {});
    request.expects_edits = purpose_ == Purpose::Editing;
    request.inputs = inputs_;
    PreflightResult result = process_.run(request, give_up_);
    // A whole launch that times out without a reset may only be slow, so a hang counts only in small parts.
    if (result.kind == PreflightResult::Kind::Reset || (request.in_small_parts && has_blocked_gpu(result)))
        resets_.add(code, result.diagnostic);
    return results_[key] = std::move(result);
}

std::shared_ptr<Preflight> preflight_for(const std::optional<Strings>& server, const Device& device,
                                         Preflight::Purpose purpose) {
    return server ? std::make_shared<Preflight>(*server, device, purpose) : nullptr;
}

}  // namespace cleave
