#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <string>

namespace cleave {

/// Spaces out the launches that make a driver reset its GPU. Windows stops the machine at the sixth reset in
/// a minute.
class RecentResets {
public:
    using Clock = std::chrono::steady_clock;

    /// `code` is the hash of what caused it, and `message` what the user was told.
    void add(std::size_t code, std::string message, Clock::time_point now = Clock::now());

    /// Why that code must not run yet, if so.
    std::optional<std::string> objection_to(std::size_t code, Clock::time_point now = Clock::now()) const;

private:
    struct Reset {
        std::size_t code;
        std::string message;
        Clock::time_point time;
    };

    std::deque<Reset> latest_;  // oldest first
};

}  // namespace cleave
