#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <string>
#include "core/diagnostic.hpp"
#include "language/pass.hpp"

namespace cleave {

/// Spaces out the launches that make a driver reset its GPU. Windows stops the machine at the sixth reset in
/// a minute.
class RecentResets {
public:
    using Clock = std::chrono::steady_clock;

    /// `code` is the hash of what caused it, and `message` what the user was told.
    void add(CodeKey code, Diagnostic diagnostic, Clock::time_point now = Clock::now());

    /// Why that code must not run yet, if so.
    std::optional<Diagnostic> objection_to(CodeKey code, Clock::time_point now = Clock::now()) const;

private:
    struct Reset {
        CodeKey code;
        Diagnostic diagnostic;
        Clock::time_point time;
    };

    std::deque<Reset> latest_;  // oldest first
};

}  // namespace cleave
