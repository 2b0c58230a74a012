#include "media/video/timecode.hpp"

#include <fmt/format.h>

#include <cmath>
#include <regex>

namespace cleave {

std::string timecode_after(const std::string& start, std::int64_t frames, double rate) {
    std::smatch parts;
    const std::int64_t per_second = std::llround(rate);
    if (per_second < 1 || start.size() > 16 ||
        !std::regex_match(start, parts, std::regex(R"((\d\d)[:;](\d\d)[:;](\d\d)([:;.])(\d{2,3}))")))
        return "";
    // To keep up with the clock, 29.97 fps timecode skips two frame numbers at the start of each minute,
    // except every tenth minute.
    const std::int64_t skipped = parts[4] != ":" && per_second % 30 == 0 ? per_second / 15 : 0;
    const std::int64_t per_minute = 60 * per_second - skipped, per_ten_minutes = 10 * per_minute + skipped;

    const std::int64_t minutes = 60 * std::stoll(parts[1]) + std::stoll(parts[2]);
    const std::int64_t first = (60 * minutes + std::stoll(parts[3])) * per_second + std::stoll(parts[5]) -
                               skipped * (minutes - minutes / 10);
    const std::int64_t count = first + frames;
    const std::int64_t short_minutes =
        9 * (count / per_ten_minutes) + (count % per_ten_minutes - skipped) / per_minute;
    const std::int64_t number = count + skipped * short_minutes, seconds = number / per_second;
    return fmt::format("{:02}:{:02}:{:02}{}{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60,
                       skipped > 0 ? ';' : ':', number % per_second);
}

}  // namespace cleave
