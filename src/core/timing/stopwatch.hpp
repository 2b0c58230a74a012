#pragma once

#include <chrono>
#include <utility>

namespace cleave {

/// Measures the wall time since its construction or its last lap.
class Stopwatch {
public:
    double ms() const { return Milliseconds(Clock::now() - start_).count(); }

    double lap_ms() {
        const auto now = Clock::now();
        return Milliseconds(now - std::exchange(start_, now)).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    using Milliseconds = std::chrono::duration<double, std::milli>;
    Clock::time_point start_ = Clock::now();
};

}  // namespace cleave
