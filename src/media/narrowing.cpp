#include "media/narrowing.hpp"

#include <fmt/format.h>

#include <cfloat>

namespace cleave {

void Narrowing::report(Reading& reading) const {
    if (overflows_ > 0) {
        reading.warn(fmt::format(
            "{} value(s) lie beyond float32's range of ±3.4e38 and became infinite; scale the data down",
            overflows_));
    }
    // With fewer levels than a colour table has entries, the steps show.
    constexpr int enough_levels = 256;
    const auto largest = static_cast<float>(std::max(std::abs(low_), std::abs(high_)));
    const float step = std::max(largest - std::nextafter(largest, 0.0f), FLT_MIN);
    if (!has_rounded_ || high_ <= low_ || high_ - low_ >= enough_levels * step) return;
    reading.warn(fmt::format(
        "float32 loses the variation: the values span {:.3g} near {:.9g}, where its steps are {:.3g}; {}",
        static_cast<double>(high_ - low_), static_cast<double>(low_), step,
        step == FLT_MIN ? "scale the data up" : "subtract the mean first"));
}

}  // namespace cleave
