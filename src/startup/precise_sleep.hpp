#pragma once

namespace cleave {

/// Makes sleeps accurate to about a millisecond for as long as it exists. Windows would otherwise round them
/// up to 15.6 ms, which is a whole frame. On other systems it does nothing.
class PreciseSleep {
public:
    PreciseSleep();
    ~PreciseSleep();  // NOLINT(performance-trivially-destructible): it is not on Windows
    PreciseSleep(const PreciseSleep&) = delete;
    PreciseSleep& operator=(const PreciseSleep&) = delete;
};

}  // namespace cleave
