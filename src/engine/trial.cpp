#include "engine/trial.hpp"

#include <algorithm>

#include "core/statistics.hpp"
#include "engine/address_check.hpp"

namespace cleave {
namespace {

/// An endless loop meets all three, and must be reported within 20 s on a CPU.
constexpr double miniature_limit_s = 1, single_group_limit_s = 4, real_limit_s = 5;
constexpr double long_trial_ms = 2000;
constexpr std::size_t most_verdicts = 4096;

/// Windows gives up on a GPU, and stops the machine, at the sixth reset in a minute.
constexpr double rest_after_reset_s = 20;

Plan without_arguments(Plan plan) {
    for (Launch& launch : plan.launches) launch.arguments.clear();
    return plan;
}

double times_larger(const Plan& real, const Plan& miniature) {
    return static_cast<double>(real.size.area()) / static_cast<double>(miniature.size.area());
}

}  // namespace

std::size_t hash_of_users_code(const Plan& plan) {
    std::string sources;
    for (const Launch& launch : plan.launches) sources += launch.origin.empty() ? "" : launch.source;
    return std::hash<std::string>{}(sources);
}

Trial::Trial(const Device& device, Purpose purpose)
    : purpose_(purpose),
      is_on_cpu_(device.is_cpu()),
      process_(device, {.is_background = purpose == Purpose::Addresses}) {
    if (is_on_cpu_ || purpose == Purpose::Background) return;
    const std::vector<Device> devices = list_devices();
    if (const Device* cpu = cpu_beside(device, devices))
        address_check_ = std::make_unique<AddressCheck>(*cpu);
}

Trial::~Trial() = default;

void Trial::give_up_when(std::function<bool()> give_up) {
    const double least_ms = purpose_ == Purpose::Addresses ? 0 : long_trial_ms;
    give_up_ = [least_ms, give_up = std::move(give_up)](double ms) { return ms >= least_ms && give_up(); };
}

void Trial::approve(const Task& task, const std::function<Plans()>& per_pixel) {
    // A batch has one plan and many inputs, and would crawl if each waited for the CPU.
    const bool awaits_cpu = address_check_ && purpose_ != Purpose::Editing &&
                            !passed_on_cpu_.contains(hash_of(task.plans.miniature.value_or(task.plans.real)));
    if (awaits_cpu || (address_check_ && purpose_ == Purpose::Editing)) address_check_->submit(task);
    try {
        try_on_device(task, per_pixel);
    } catch (const Accident& accident) {
        if (task.setting.empty()) throw;
        throw Accident("{} (with {})", accident.what(), task.setting);
    }
    if (!awaits_cpu) return;
    if (const auto finding = address_check_->wait()) throw Accident("{}", *finding);
    passed_on_cpu_.insert(hash_of(task.plans.miniature.value_or(task.plans.real)));
}

std::optional<std::string> Trial::take_late_finding() {
    return address_check_ ? address_check_->take() : std::nullopt;
}

void Trial::try_on_device(const Task& task, const std::function<Plans()>& per_pixel) {
    if (task.inputs != inputs_ || verdicts_.size() >= most_verdicts) {
        inputs_ = task.inputs;
        verdicts_.clear();
        passed_.clear();
    }
    const Plan& plan = task.plans.real;
    const std::size_t code = hash_of(without_arguments(plan)), suspect = hash_of_users_code(plan);
    bool has_hung = false;
    if (const auto& miniature = task.plans.miniature; miniature && !suspects_.contains(suspect)) {
        TrialResult small = verdict_on(*miniature, miniature_limit_s);
        const bool was_slow = small.kind == TrialResult::Kind::Hung || small.kind == TrialResult::Kind::Slow;
        if (was_slow && purpose_ == Purpose::Addresses) return;
        if (small.kind == TrialResult::Kind::Hung)
            small =
                closer_look(small, *miniature, [&] { return per_pixel().miniature.value_or(*miniature); });
        if (small.kind == TrialResult::Kind::Reset) throw Accident("{}", small.message);

        // Setting up the buffers takes about this long a pixel, however quick the kernel.
        constexpr double setup_ms = 2e-5;
        const double running_ms = small.ms * times_larger(plan, *miniature),
                     expected_ms = running_ms + setup_ms * static_cast<double>(plan.size.area());
        if (small.is_safe() && was_slow) return refuse_if_too_slow(small, running_ms);
        if (small.is_safe() &&
            expected_ms > (passed_.contains(code) ? task.budget.new_values_ms : task.budget.new_code_ms))
            return;
        // A kernel may be written for large pictures, or for one size, so only the real one can convict it.
        if (!small.is_safe()) suspects_.insert(suspect);
        has_hung = small.kind == TrialResult::Kind::Hung;
    }

    TrialResult real = verdict_on(plan, real_limit_s);
    if (purpose_ == Purpose::Addresses && real.kind != TrialResult::Kind::Strayed) real = {};
    // A slice that hangs where those before it were quick needs no closer look.
    if (real.kind == TrialResult::Kind::Hung && !real.made_progress && !has_hung)
        real = closer_look(real, plan, [&] { return per_pixel().real; });
    if (!real.is_safe()) {
        suspects_.insert(suspect);
        throw Accident("{}{}", real.message,
                       real.kind == TrialResult::Kind::Hung
                           ? ": look for a loop that cannot end. If it is only slow, give --no-trial"
                           : "");
    }
    if (!real.message.empty()) refuse_if_too_slow(real, real.ms);
    passed_.insert(code);
}

// Slow code finishes one work-group after another, and an endless loop does not.
TrialResult Trial::closer_look(const TrialResult& hung, const Plan& plan,
                               const std::function<Plan()>& per_pixel) {
    const bool takes_bands = is_on_cpu_ && hung.slicing == Launch::Slicing::ByOrigin;
    TrialResult verdict = verdict_on(takes_bands ? per_pixel() : plan, single_group_limit_s, true);
    if (verdict.kind == TrialResult::Kind::Hung) return hung;
    if (verdict.is_safe()) {
        verdict.message = hung.message;
        verdict.slicing = hung.slicing;
    }
    return verdict;
}

void Trial::refuse_if_too_slow(const TrialResult& verdict, double expected_ms) const {
    constexpr double longest_answer_ms = 10'000, longest_whole_launch_ms = 30'000;
    const std::string is_slow = fmt::format("{}. It is not stuck, but would take about {}", verdict.message,
                                            format_duration(expected_ms));
    if (purpose_ == Purpose::Marking && expected_ms > longest_answer_ms)
        throw Accident("{}, which is too long to mark", is_slow);
    if (purpose_ == Purpose::Editing && verdict.slicing == Launch::Slicing::None &&
        expected_ms > longest_whole_launch_ms)
        throw Accident(
            "{} in one launch, which nothing could interrupt. Let it be sliced, with //@ slices = true, or "
            "use "
            "`cleave render`",
            is_slow);
}

TrialResult Trial::verdict_on(const Plan& plan, double limit_s, bool by_single_groups) {
    const std::pair key{hash_of(plan), by_single_groups};
    if (const auto known = verdicts_.find(key); known != verdicts_.end()) return known->second;
    const std::size_t code = hash_of_users_code(plan);
    if (last_reset_ && last_reset_->code == code && last_reset_->since.ms() < 1000 * rest_after_reset_s) {
        TrialResult refusal = last_reset_->verdict;
        refusal.message +=
            fmt::format(". Until it is changed, it is not run again for {} s", rest_after_reset_s);
        return refusal;
    }
    TrialResult verdict =
        process_.run({plan, limit_s, by_single_groups, purpose_ == Purpose::Editing, inputs_}, give_up_);
    if (verdict.kind == TrialResult::Kind::Reset) last_reset_ = {code, verdict};
    return verdicts_[key] = std::move(verdict);
}

}  // namespace cleave
