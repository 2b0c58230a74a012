#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "runtime/preflight/preflight_process.hpp"
#include "runtime/preflight/recent_resets.hpp"

namespace cleave {

class AddressCheck;

/// Identifies something that a preflight has run.
using AttemptKey = HashKey<struct AttemptTag>;

/// This error says that a user's kernel crashed or did not finish.
class KernelCrash : public CodeError {
public:
    using CodeError::CodeError;

    /// `more` is appended to the diagnostic's message.
    KernelCrash(const Diagnostic& diagnostic, std::string_view more)
        : CodeError(diagnostic.location, "{}{}", diagnostic.message, more) {}
};

/// Tests a user's code in a child process, on the same device, before this process runs it. An out-of-bounds
/// write or an endless loop would otherwise bring down the whole program. The manual and the messages call
/// this a "trial". Use a Preflight from one thread at a time.
class Preflight {
public:
    /// Says what the code is being tested for, which decides how slow code is treated.
    enum class Purpose {
        Command,     ///< a command, for which slow code may take as long as it needs
        Editing,     ///< the window, which must not wait for a second device or block its own for long
        Background,  ///< background work with code that the window has already tested
        Marking,     ///< marking exercises, where slow code fails so that it cannot delay other answers
        Addresses,   ///< a GPU's code on a CPU, where only an out-of-bounds access fails
    };

    /// The plan to test, at its real size and at a small one.
    struct Plans {
        Plan real;
        /// This plan does the same work on a few pixels, which finds most errors at almost no cost.
        std::optional<Plan> miniature;
    };

    /// Time limits for testing the real size as well. That test is skipped if it is expected to take longer.
    struct Budget {
        double new_code_ms;    ///< applies to new code or new sizes
        double new_values_ms;  ///< applies if only the values differ from a plan that has passed
    };

    /// Everything that one preflight needs.
    struct Task {
        Plans plans;
        Images inputs;
        Budget budget;
        std::optional<std::string> setting;  ///< such as "radius = 32", if the values are only being probed
    };

    /// `server` is the command that starts the child, such as {"cleave", "trial"}. That command must call
    /// serve_preflights.
    Preflight(const Strings& server, const Device& device, Purpose purpose);
    ~Preflight();
    Preflight(const Preflight&) = delete;
    Preflight& operator=(const Preflight&) = delete;

    /// Sets a function that is polled while a preflight is taking long. If it returns true, `approve` throws
    /// Cancelled.
    void cancel_when(std::function<bool()> give_up);

    /// Returns if the task is safe. Otherwise it throws the build errors, or a KernelCrash that names the
    /// task's setting if there is one. `per_pixel` must return the same plans with a work-item for each
    /// pixel, which are used to tell slow code from an endless loop.
    void approve(const Task& task, const std::function<Plans()>& per_pixel);

    /// Returns an out-of-bounds access that the CPU has found in a GPU's code after `approve` returned. This
    /// happens only for Purpose::Editing. The function is thread-safe.
    std::optional<KernelCrash> take_late_crash();

private:
    /// A task at one of its two sizes.
    struct Attempt {
        const Plan& plan;
        std::function<Plan()> per_pixel;
        double limit_s;
        double scale = 1;          ///< the real size has this many times as many pixels
        bool must_finish = false;  ///< run even slow code to its end, or the rest of it would be untested
    };

    void try_on_device(const Task& task, const std::function<Plans()>& per_pixel);
    bool is_quick_enough_to_try(const Task& task, double running_ms) const;
    bool has_blocked_gpu(const PreflightResult& result) const;
    [[noreturn]] void report_crash(const PreflightResult& result, CodeKey code);
    PreflightResult run_attempt(const Attempt& attempt);
    PreflightResult check_addresses(const Attempt& attempt);
    void refuse_if_too_slow(const PreflightResult& result, double expected_ms) const;
    PreflightResult result_of(PreflightRequest request);

    Purpose purpose_;
    bool is_on_cpu_;
    PreflightProcess process_;
    PreflightProcess::GiveUp give_up_;
    std::unique_ptr<AddressCheck> address_check_;  // exists for a GPU, if there is also a CPU device
    Images inputs_;

    std::map<AttemptKey, PreflightResult> results_;
    std::set<CodeKey> crashed_code_;  // code that has crashed is always tested at the real size
    std::set<AttemptKey> passed_;     // plans that have passed at the real size, with any arguments
    std::set<AttemptKey> passed_on_cpu_;
    RecentResets resets_;
};

/// Returns a Preflight that starts its child with `server`, or null if there is no server.
std::shared_ptr<Preflight> preflight_for(const std::optional<Strings>& server, const Device& device,
                                         Preflight::Purpose purpose = Preflight::Purpose::Command);

}  // namespace cleave
