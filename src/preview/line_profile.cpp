#include "preview/line_profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cleave {
namespace {

constexpr int max_profile_pixels = 1 << 16;

/// Lists one pixel for each step along the line's longer direction.
void trace_line(LineProfile& profile) {
    const PixelPosition from = profile.line.from.pixel_in(profile.picture),
                        to = profile.line.to.pixel_in(profile.picture);
    const int steps = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
    profile.stride = steps / max_profile_pixels + 1;
    for (int step = 0; step < steps; step += profile.stride) {
        const double along = static_cast<double>(step) / steps;
        profile.pixels.push_back({from.x + static_cast<int>(std::lround(along * (to.x - from.x))),
                                  from.y + static_cast<int>(std::lround(along * (to.y - from.y)))});
    }
    profile.pixels.push_back(to);
}

Rect box_around(PixelPosition a, PixelPosition b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), {std::abs(a.x - b.x) + 1, std::abs(a.y - b.y) + 1}};
}

}  // namespace

PicturePoint PicturePoint::centre_of(PixelPosition pixel, Size picture) {
    return {(pixel.x + 0.5) / picture.width, (pixel.y + 0.5) / picture.height};
}

PixelPosition PicturePoint::pixel_in(Size picture) const {
    const auto index = [](double share, int count) {
        return static_cast<int>(std::clamp(share * count, 0.0, count - 1.0));
    };
    return {index(x, picture.width), index(y, picture.height)};
}

std::string LineProfile::channel_name(std::size_t channel) const {
    if (channels.size() == 1) return "value";
    return is_colour ? std::string(1, std::string_view("RGBA").at(channel)) : fmt::format("c{}", channel);
}

std::string LineProfile::value_text(std::size_t channel, std::size_t index) const {
    const double value = channels[channel][index];
    if (is_integer) return fmt::format("{:.0f}", value);
    if (std::isnan(value)) return "NaN";
    const auto single = static_cast<float>(value);
    return single == value ? fmt::format("{}", single) : fmt::format("{}", value);
}

std::string LineProfile::csv() const {
    std::string text = "x,y";
    for (std::size_t channel = 0; channel < channels.size(); ++channel) text += ',' + channel_name(channel);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        text += fmt::format("\n{},{}", pixels[i].x, pixels[i].y);
        for (std::size_t channel = 0; channel < channels.size(); ++channel)
            text += ',' + value_text(channel, i);
    }
    return text + '\n';
}

LineProfile profile_of(const PictureLine& line, Size picture, const Units& units,
                       const std::function<Image(Rect)>& read) {
    constexpr std::size_t pixels_at_once = 1 << 16;
    LineProfile profile{line, picture};
    trace_line(profile);
    const std::vector<PixelPosition>& pixels = profile.pixels;
    // Each read waits for the device, so the line is read in a few boxes.
    for (std::size_t first = 0, end = 1; first < pixels.size(); first = end++) {
        while (end < pixels.size() && box_around(pixels[first], pixels[end]).size.area() <= pixels_at_once)
            ++end;
        const Rect box = box_around(pixels[first], pixels[end - 1]);
        const Image part = read(box);
        profile.channels.resize(part.channels);
        profile.is_colour = part.channels == 4 && !part.is_data;
        profile.is_integer = part.integers != nullptr;
        for (std::size_t i = first; i < end; ++i) {
            const int x = pixels[i].x - box.x, y = pixels[i].y - box.y;
            for (int channel = 0; channel < part.channels; ++channel) {
                const double held =
                    part.integers ? static_cast<double>(part.integers->at(Size{box.size.width, y}.area() + x))
                                  : part.at(x, y, channel);
                const bool is_true = part.integers || (profile.is_colour && channel == 3);
                profile.channels[channel].push_back(is_true ? held : units.true_value(held));
            }
        }
    }
    return profile;
}

}  // namespace cleave
