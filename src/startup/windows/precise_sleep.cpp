#include "startup/precise_sleep.hpp"

#include <windows.h>

// It needs the types of windows.h.
#include <timeapi.h>

namespace cleave {
namespace {

constexpr UINT timer_period_ms = 1;

}  // namespace

PreciseSleep::PreciseSleep() {
    ::timeBeginPeriod(timer_period_ms);
}

PreciseSleep::~PreciseSleep() {
    ::timeEndPeriod(timer_period_ms);
}

}  // namespace cleave
