#pragma once

#include <chrono>
#include <deque>
#include <optional>

#include "core/diagnostic.hpp"
#include "language/pass.hpp"

namespace cleave {

/// Limits how often code that makes a driver reset its GPU may run. Windows halts the machine at the sixth
/// reset in a minute.
class RecentResets {
public:
    using Clock = std::chrono::steady_clock;

    /// Records a reset. `code` identifies the code that caused it, and `diagnostic` is what the user was
    /// told.
    void add(CodeKey code, Diagnostic diagnostic, Clock::time_point now = Clock::now());

    /// Returns why the code must not run yet, or nothing if it may run.
    std::optional<Diagnostic> reason_to_delay(CodeKey code, Clock::time_point now = Clock::now()) const;

private:
    /// One reset of the GPU.
    struct Reset {
        CodeKey code;
        Diagnostic diagnostic;
        Clock::time_point time;
    };

    std::deque<Reset> latest_;  // oldest first
};

}  // namespace cleave
