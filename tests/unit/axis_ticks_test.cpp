// These tests cover the tick marks on a plot's axes.

#include "compiler/plot/ticks.hpp"

#include <fmt/ranges.h>

#include "core/strings.hpp"
#include "support/catch.hpp"

using namespace cleave;

namespace {

using Scale = Series::Scale;

std::string labels_of(Range range, double least_step, Scale scale = Scale::Number) {
    const Ticks ticks = ticks_of(range, least_step, scale);
    return fmt::format("{}", fmt::join(strings_of(ticks.all, &Ticks::Tick::label), "|"));
}

}  // namespace

TEST_CASE("ticks are round numbers, with the digits that tell them apart") {
    CHECK(labels_of({313, 373.9}, 14) == "320|340|360");
    CHECK(labels_of({-1, 1}, 0.4) == "\u22121.0|\u22120.5|0.0|0.5|1.0");
    CHECK(labels_of({0.1f, 0.3f}, 0.1) == "0.1|0.2|0.3");
    CHECK(labels_of({1e9 + 0.05, 1e9 + 0.25}, 0.1) == "1000000000.1|1000000000.2");
    CHECK(labels_of({0, 3e38}, 1.5e38) == "0|2e38");
    CHECK(labels_of({1e-9, 2.2e-9}, 4e-10) == "1.0e-9|1.5e-9|2.0e-9");
    CHECK(labels_of({0.1f, 0.1f}, 0) == "0.1");
    CHECK(labels_of({-1e308, 1e308}, 1e307).empty());
}

TEST_CASE("ticks in time fall on years, months, Mondays, midnights and round times") {
    constexpr double day = 86400, start = 1704067200;  // The start is 2024-01-01.
    CHECK(labels_of({-12 * 365 * day, 12 * 365 * day}, 6 * 365 * day, Scale::Date) == "1960|1970|1980");
    CHECK(labels_of({start - 40 * day, start + 100 * day}, 70 * day, Scale::Date) == "Jan 2024|Apr 2024");
    CHECK(labels_of({start + day, start + 15 * day}, 5 * day, Scale::Date) == "2024-01-08|2024-01-15");
    CHECK(labels_of({start - 7 * 3600, start + 7 * 3600}, 5 * 3600, Scale::Date) == "18:00|2024-01-01|06:00");
    CHECK(labels_of({start - 1, start + 1}, 0.9, Scale::Date) == "23:59:59|2024-01-01|00:00:01");
    CHECK(labels_of({start, start + 70 * day}, 20 * day, Scale::DayOfYear) == "Jan|Feb|Mar");
    CHECK(labels_of({23 * 3600, 25 * 3600}, 3600, Scale::TimeOfDay) == "23:00|00:00|01:00");
    CHECK(labels_of({23 * 3600, 25 * 3600}, 3600, Scale::Duration) == "23:00|24:00|25:00");
    CHECK(labels_of({59.4, 60.1}, 0.5, Scale::Duration) == "00:00:59.5|00:01:00.0");
    CHECK(ticks_of({start + 3600, start + 7200}, 600, Scale::Date).day == "2024-01-01");
}
