#include "cli/progress.hpp"

#include <cmath>
#include <cstdio>
#include <utility>

#include "cli/messages.hpp"
#include "startup/standard_streams.hpp"

namespace cleave {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

ProgressLine::ProgressLine() : is_terminal_(is_standard_error_a_terminal()) {}

void ProgressLine::show(double share, std::string_view what) {
    constexpr double pause_ms = 200;
    if (!is_terminal_ || since_shown_.ms() < pause_ms || share <= 0) return;
    since_shown_.lap_ms();
    const long left = std::lround(since_start_.ms() / 1000 * (1 - share) / share);
    print_message("{}{:.0f}%, {}, {}:{:02}:{:02} left", erase_line, std::floor(100 * share), what,
                  left / 3600, left / 60 % 60, left % 60);
    is_shown_ = true;
}

void ProgressLine::clear() {
    if (std::exchange(is_shown_, false)) std::fputs(erase_line, stderr);
}

}  // namespace cleave
