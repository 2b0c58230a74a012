#pragma once

#include <map>
#include <set>

#include "core/error.hpp"
#include "runtime/preflight/preflight_process.hpp"
#include "runtime/preflight/recent_resets.hpp"

namespace cleave {

class AddressCheck;

/// Identifies something that a preflight has run.
using AttemptKey = HashKey<struct AttemptTag>;

/// A user's kernel crashed, or did not finish.
class KernelCrash : public CodeError {
public:
    using CodeError::CodeError;

    /// `more` continues the diagnostic's message.
    KernelCrash(const Diagnostic& diagnostic, std::string_view more)
        : CodeError(diagnostic.location, "{}{}", diagnostic.message, more) {}
};

/// Runs users' code in a child process before this one does, on the device that it is bound for. A stray
/// write or an endless loop would otherwise take the whole program down. Use it from one thread at a time.
class Preflight {
public:
    enum class Purpose {
        Command,     ///< slow code may take as long as it needs
        Editing,     ///< in the window, where nothing may wait for a second device or hold this one for long
        Background,  ///< of code that the window has tried already
        Marking,     ///< slow code fails, so that one answer cannot hold up the rest
        Addresses,   ///< on a CPU, for a GPU's code: only a stray access counts
    };

    struct Plans {
        Plan real;
        /// The same work on a few pixels, which finds most faults at no cost.
        std::optional<Plan> miniature;
    };

    /// The real size is tried too if it should take less than this.
    struct Budget {
        double new_code_ms;    ///< or new sizes
        double new_values_ms;  ///< where only those differ from a plan that has passed
    };

    struct Task {
        Plans plans;
        Images inputs;
        Budget budget;
        std::optional<std::string> setting;  ///< as "radius = 32", if the values are only being tried out
    };

    /// `server` is the command that starts the child, such as {"cleave", "trial"}. It must call
    /// serve_preflights.
    Preflight(const Strings& server, const Device& device, Purpose purpose);
    ~Preflight();
    Preflight(const Preflight&) = delete;
    Preflight& operator=(const Preflight&) = delete;

    /// Asked while a trial is taking long. At a yes, `approve` throws Cancelled.
    void give_up_when(std::function<bool()> give_up);

    /// Returns if the task is safe, and otherwise throws its build errors, or an KernelCrash that names any
    /// setting. `per_pixel` gives the same work with a work-item for each pixel, which tells slow code from
    /// an endless loop.
    void approve(const Task& task, const std::function<Plans()>& per_pixel);

    /// While editing for a GPU: a stray access that the CPU has found since. Any thread may ask.
    std::optional<KernelCrash> take_late_finding();

private:
    /// A task at one of its two sizes.
    struct Attempt {
        const Plan& plan;
        std::function<Plan()> per_pixel;
        double limit_s;
        double scale = 1;          ///< the real size has this many times its pixels
        bool must_finish = false;  ///< however slow it is, or the rest of the code would go untried
    };

    void try_on_device(const Task& task, const std::function<Plans()>& per_pixel);
    bool is_quick_enough_to_try(const Task& task, double running_ms) const;
    bool has_held_a_gpu(const PreflightResult& result) const;
    [[noreturn]] void report_crash(const PreflightResult& result, CodeKey code);
    PreflightResult judge(const Attempt& attempt);
    PreflightResult judge_addresses(const Attempt& attempt);
    void refuse_if_too_slow(const PreflightResult& result, double expected_ms) const;
    PreflightResult result_of(PreflightRequest request);

    Purpose purpose_;
    bool is_on_cpu_;
    PreflightProcess process_;
    PreflightProcess::GiveUp give_up_;
    std::unique_ptr<AddressCheck> address_check_;  // for a GPU, where there is a CPU device too
    Images inputs_;

    std::map<AttemptKey, PreflightResult> results_;
    std::set<CodeKey> crashed_code_;  // which is always tried at the real size
    std::set<AttemptKey> passed_;     // plans that have passed at the real size, with any arguments
    std::set<AttemptKey> passed_on_cpu_;
    RecentResets resets_;
};

/// Returns a Preflight that starts its child with `server`, or null if there is no server.
std::shared_ptr<Preflight> preflight_for(const std::optional<Strings>& server, const Device& device,
                                         Preflight::Purpose purpose = Preflight::Purpose::Command);

}  // namespace cleave
