#pragma once

#include <functional>
#include <map>
#include <set>

#include "compute/device.hpp"
#include "core/error.hpp"
#include "engine/trial_messages.hpp"

namespace cleave {

/// A user's kernel crashed, or did not finish.
class Accident : public Error {
public:
    using Error::Error;
};

/// Runs users' code in a child process before this one does, with each buffer between fences. On a CPU
/// driver, a stray write or an endless loop would otherwise take the whole program down.
/// Use it from one thread at a time.
class Trial {
public:
    struct Budget {
        double new_code_ms;    ///< or new sizes
        double new_values_ms;  ///< where only those differ from a plan that has passed
    };

    /// `device` is where the code is bound for. It is tried on a CPU device if there is one.
    /// Where it `expects_edits`, the child spends its first idle moment on making later builds quick.
    explicit Trial(const Device& device, bool expects_edits = false);

    /// Asked while a trial is taking long. At a yes, `approve` throws Cancelled.
    void give_up_when(std::function<bool()> give_up) { give_up_ = std::move(give_up); }

    /// Returns if the plan is safe, and otherwise throws an Accident or its build errors.
    /// `miniature` is the same work on a few pixels. It finds most faults at no cost, and tells a slow
    /// kernel from an endless one. The real size follows if it should take less than the budget.
    void approve(const Plan& plan, const std::optional<Plan>& miniature, const Images& inputs, Budget budget);

private:
    struct Verdict {
        double ms = 0;
        std::string accident;
        bool hung = false;
    };

    const Verdict& verdict_on(const Plan& plan, double limit_s);
    Verdict run(const Plan& plan, double limit_s);

    Names command_;
    bool expects_edits_;
    std::function<bool()> give_up_;
    std::optional<Process> child_;
    Images inputs_, sent_;
    std::map<std::size_t, Verdict> verdicts_;  // by the plan's hash
    std::set<std::size_t> suspects_;           // has had an accident, so is always tried at the real size
    std::set<std::size_t> passed_;  // at the real size, by the hash of the plan without its arguments
};

/// The child's side. Returns when the parent has gone.
void serve_trials(const Device& device);

}  // namespace cleave
