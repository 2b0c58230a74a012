#include "engine/trial.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "compute/pacer.hpp"
#include "core/stopwatch.hpp"

namespace cleave {
namespace {

constexpr double miniature_limit_s = 2, real_limit_s = 10, second_chance_s = 5;
constexpr double long_ms = 2000;
constexpr std::size_t most_verdicts = 4096;

Plan without_arguments(Plan plan) {
    for (Launch& launch : plan.launches) launch.arguments.clear();
    return plan;
}

std::size_t hash_of_users_code(const Plan& plan) {
    std::string sources;
    for (const Launch& launch : plan.launches) sources += launch.origin.empty() ? "" : launch.source;
    return std::hash<std::string>{}(sources);
}

/// A wrong result upstream can bring down a built-in kernel, so the last of the user's answers for it.
const Launch& culprit(const Plan& plan, std::size_t running) {
    while (running > 0 && plan.launches[running].origin.empty()) --running;
    return plan.launches[running];
}

std::string accuse(const Launch& launch, std::string_view what) {
    return fmt::format("{}: error: '{}' {}", launch.origin, fmt::join(launch.stages, "+"), what);
}

std::string crash_of(const Launch& launch, Size size, bool strayed) {
    const bool trusts_reach = launch.kernel.ends_with("_generated");
    const bool has_barrier = !trusts_reach && launch.source.find("barrier") != std::string::npos;
    const std::string_view cause =
        !strayed ? "look for an index outside an array, or a loop that cannot end"
        : trusts_reach
            ? "it went outside an array, called itself, or read further than a `reach` that it declares"
        : has_barrier ? "it read or wrote outside a buffer or an array, or some work-items missed a barrier"
                      : "it read or wrote outside a buffer or an array";
    return accuse(launch,
                  fmt::format("crashed when it was tried at {}x{}: {}", size.width, size.height, cause));
}

}  // namespace

Trial::Trial(const Device& device, bool expects_edits) : expects_edits_(expects_edits) {
    const std::vector<Device> devices = list_devices();
    const auto cpu = std::ranges::find_if(devices, &Device::is_cpu);
    const std::size_t index = device.is_cpu() || cpu == devices.end() ? device.index : cpu->index;
    command_ = {this_program(), "trial", "--device", std::to_string(index)};
}

void Trial::approve(const Plan& plan, const std::optional<Plan>& miniature, const Images& inputs,
                    Budget budget) {
    if (inputs != inputs_ || verdicts_.size() >= most_verdicts) {
        inputs_ = inputs;
        verdicts_.clear();
        passed_.clear();
    }
    const std::size_t code = hash_of(without_arguments(plan));
    const std::size_t suspect = hash_of_users_code(plan);
    double limit_s = real_limit_s;
    if (miniature && !suspects_.contains(suspect)) {
        const Verdict& small = verdict_on(*miniature, miniature_limit_s);
        // Setting up the buffers takes about this long a pixel, however quick the kernel.
        constexpr double setup_ms = 2e-5;
        const double expected_ms = (small.ms / static_cast<double>(miniature->size.area()) + setup_ms) *
                                   static_cast<double>(plan.size.area());
        if (small.accident.empty() &&
            expected_ms > (passed_.contains(code) ? budget.new_values_ms : budget.new_code_ms))
            return;
        // A kernel may be written for large pictures, or for one size, so only the real one can convict it.
        if (!small.accident.empty()) suspects_.insert(suspect);
        if (small.hung) limit_s = second_chance_s;
    }
    const Verdict& real = verdict_on(plan, limit_s);
    if (!real.accident.empty()) {
        suspects_.insert(suspect);
        throw Accident("{}", real.accident);
    }
    passed_.insert(code);
}

const Trial::Verdict& Trial::verdict_on(const Plan& plan, double limit_s) {
    const std::size_t hash = hash_of(plan);
    if (!verdicts_.contains(hash)) verdicts_.emplace(hash, run(plan, limit_s));
    return verdicts_.at(hash);
}

Trial::Verdict Trial::run(const Plan& plan, double limit_s) {
    if (!child_) {
        child_.emplace(command_);
        sent_.clear();
    }
    TrialOrder order{plan, limit_s, expects_edits_, inputs_};
    for (std::size_t i = 0; i < std::min(sent_.size(), inputs_.size()); ++i)
        if (sent_[i] == inputs_[i]) order.inputs[i] = nullptr;
    sent_ = inputs_;
    send(child_->channel(), order);

    const Stopwatch stopwatch;
    std::optional<std::size_t> running;
    for (TrialNews news;;) {
        while (!child_->channel().is_readable(std::chrono::milliseconds(50))) {
            if (stopwatch.ms() < long_ms || !give_up_ || !give_up_()) continue;
            child_.reset();
            throw Cancelled{};
        }
        if (!receive(child_->channel(), news)) break;
        if (news.kind == TrialNews::Failed) throw Error("{}", news.error);
        if (news.kind == TrialNews::Passed) return {news.ms};
        running = news.launch;
        if (news.kind != TrialNews::Hung) continue;
        child_.reset();
        const auto what = fmt::format(
            "was still running after {} s at {}x{}: look for a loop that cannot end. If it is only slow, "
            "give --no-trial",
            limit_s, plan.size.width, plan.size.height);
        return {0, accuse(culprit(plan, *running), what), true};
    }
    const Ending::Kind ending = child_->wait().kind;
    child_.reset();
    if (ending != Ending::Kind::Strayed && ending != Ending::Kind::Crashed)
        throw Error(
            "the process that tries new kernels ended early, perhaps for lack of memory; --no-trial does "
            "without it");
    if (!running) return {0, accuse(culprit(plan, plan.launches.size() - 1), "crashed the OpenCL compiler")};
    return {0, crash_of(culprit(plan, *running), plan.size, ending == Ending::Kind::Strayed)};
}

}  // namespace cleave
