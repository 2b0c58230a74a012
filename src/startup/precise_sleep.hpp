#pragma once

namespace cleave {

/// While one exists, a sleep ends within about a millisecond of its time. Windows would otherwise round it up
/// to 15.6 ms, which is a whole frame. Other systems need no help.
class PreciseSleep {
public:
    PreciseSleep();
    ~PreciseSleep();  // NOLINT(performance-trivially-destructible): it is not on Windows
    PreciseSleep(const PreciseSleep&) = delete;
    PreciseSleep& operator=(const PreciseSleep&) = delete;
};

}  // namespace cleave
