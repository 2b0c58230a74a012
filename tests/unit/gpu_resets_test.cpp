// These tests cover the limits on running code that has reset the GPU.

#include "runtime/preflight/recent_resets.hpp"
#include "support/catch.hpp"

namespace cleave {
namespace {

RecentResets::Clock::time_point at_second(int second) {
    return RecentResets::Clock::time_point{std::chrono::seconds(second)};
}

TEST_CASE("code that has reset the GPU is refused for 20 s, and other code is not") {
    RecentResets resets;
    resets.add({1}, {.message = "it was stopped"}, at_second(100));
    CHECK(resets.reason_to_delay({1}, at_second(119)).value().message.starts_with("it was stopped. Until"));
    CHECK_FALSE(resets.reason_to_delay({1}, at_second(120)));
    CHECK_FALSE(resets.reason_to_delay({2}, at_second(101)));
}

TEST_CASE("no code may cause a fourth reset in a minute") {
    RecentResets resets;
    for (const int second : {0, 100, 105})
        resets.add({static_cast<std::uint64_t>(second)}, {}, at_second(second));
    CHECK_FALSE(resets.reason_to_delay({7}, at_second(106)));
    resets.add({110}, {}, at_second(110));
    CHECK(resets.reason_to_delay({7}, at_second(115)).value().message.ends_with("Try again in 45 s"));
    CHECK_FALSE(resets.reason_to_delay({7}, at_second(160)));
}

}  // namespace
}  // namespace cleave
