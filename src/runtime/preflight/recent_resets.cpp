#include "runtime/preflight/recent_resets.hpp"

#include <fmt/format.h>

namespace cleave {
namespace {

constexpr std::chrono::seconds delay_for_same_code{20};
constexpr std::size_t max_resets_per_minute = 3;

}  // namespace

void RecentResets::add(CodeKey code, Diagnostic diagnostic, Clock::time_point now) {
    latest_.push_back({code, std::move(diagnostic), now});
    if (latest_.size() > max_resets_per_minute) latest_.pop_front();
}

std::optional<Diagnostic> RecentResets::reason_to_delay(CodeKey code, Clock::time_point now) const {
    for (const Reset& reset : latest_)
        if (reset.code == code && now - reset.time < delay_for_same_code)
            return Diagnostic{.location = reset.diagnostic.location,
                              .message = fmt::format("{}. Until it is changed, it is not run again for {} s",
                                                     reset.diagnostic.message, delay_for_same_code.count())};
    if (latest_.size() < max_resets_per_minute) return std::nullopt;
    const auto wait =
        std::chrono::ceil<std::chrono::seconds>(latest_[0].time + std::chrono::minutes(1) - now);
    if (wait.count() <= 0) return std::nullopt;
    return Diagnostic{.message = fmt::format("the GPU has had to be stopped {} times in a minute, and more "
                                             "could stop the machine. Try again in "
                                             "{} s",
                                             max_resets_per_minute, wait.count())};
}

}  // namespace cleave
