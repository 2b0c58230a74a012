#include "startup/precise_sleep.hpp"

namespace cleave {

PreciseSleep::PreciseSleep() = default;
PreciseSleep::~PreciseSleep() = default;

}  // namespace cleave
