#include "startup/precise_sleep.hpp"

#include <windows.h>

// timeapi.h needs the types from windows.h, so it must come second.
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
