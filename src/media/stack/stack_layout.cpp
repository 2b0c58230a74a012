#include "media/stack/stack_layout.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "core/error.hpp"

namespace cleave {
namespace {

/// Shrinks the axes to the given range of frames. Returns false, and changes nothing, if the range is not a
/// rectangular slice.
bool cut_to_box(std::vector<Axis>& axes, std::size_t frames, std::size_t first, std::size_t count) {
    std::vector<Axis> kept;
    bool has_found_box = false;
    for (const Axis& axis : axes) {
        if (!axis.counts_frames() || has_found_box) {
            kept.push_back(axis);
            continue;
        }
        frames /= axis.length;  // This is now the number of frames in one step along the axis.
        const std::size_t steps = count / frames;
        has_found_box =
            first % frames == 0 && count % frames == 0 && first / frames % axis.length + steps <= axis.length;
        if (has_found_box && steps > 1) kept.push_back({axis.letter, steps});
    }
    if (has_found_box) axes = kept;
    return has_found_box;
}

Strings only(const Strings& names, std::size_t place) {
    return names.empty() ? Strings{} : Strings{names[place]};
}

}  // namespace

std::string letters_of(std::span<const Axis> axes) {
    std::string letters;
    for (const Axis& axis : axes) letters += axis.letter;
    return letters;
}

std::string shape_of(std::span<const Axis> axes) {
    const Strings lengths = strings_of(axes, [](const Axis& axis) { return std::to_string(axis.length); });
    return fmt::format("{}", fmt::join(lengths, "x"));
}

void name_axes(std::span<Axis> axes, std::string_view letters) {
    if (letters.size() != axes.size())
        throw Error("--axes {} needs a letter for each dimension of {}", letters, shape_of(axes));
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const auto letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letters[i])));
        axes[i].letter = letter == 'N' ? 'Q' : letter == 'H' ? 'Y' : letter == 'W' ? 'X' : letter;
    }
    const auto count = [&](char letter) { return std::ranges::count(axes, letter, &Axis::letter); };
    for (const Axis& axis : axes) {
        if (axis.letter < 'A' || axis.letter > 'Z' || (axis.letter != 'Q' && count(axis.letter) > 1))
            throw Error("--axes {} must give each dimension a letter of its own", letters);
        if (axis.letter == 'S' && axis.length != 3 && axis.length != 4)
            throw Error("in --axes {}, S is for 3 or 4 colours, and there are {}; C is for separate channels",
                        letters, axis.length);
        if (axis.letter == 'D' && (axis.length < 2 || axis.length > 4))
            throw Error(
                "in --axes {}, D is for 2, 3 or 4 numbers a pixel, and there are {}; C is for separate "
                "channels, and Z for depth",
                letters, axis.length);
    }
    if (count('D') > 0 && count('S') > 0)
        throw Error("--axes {} says that a pixel holds both data (D) and colours (S)", letters);
    if (count('X') == 0 || (count('Y') == 0 && axes.size() > 1))
        throw Error("--axes {} must say which dimensions are Y and X", letters);
    for (Axis& axis : axes)
        if (axis.letter == 'D') axis.letter = data_axis;
}

std::size_t StackLayout::length_of(char letter) const {
    const auto axis = std::ranges::find(axes, letter, &Axis::letter);
    return axis == axes.end() ? 1 : axis->length;
}

std::size_t StackLayout::frames() const {
    std::size_t count = 1;
    for (const Axis& axis : axes)
        if (axis.counts_frames()) count *= axis.length;
    return count;
}

std::size_t StackLayout::plane_of(std::size_t frame, std::size_t channel) const {
    std::size_t run = 1;  // This many frames are stored consecutively in one channel.
    for (auto axis = axes.rbegin(); axis != axes.rend() && axis->letter != 'C'; ++axis)
        if (axis->counts_frames()) run *= axis->length;
    return (frame / run * channels() + channel) * run + frame % run;
}

StackLayout StackLayout::part(std::size_t first, std::size_t count,
                              std::optional<std::size_t> channel) const {
    StackLayout part = *this;
    if (count < frames() && !cut_to_box(part.axes, frames(), first, count)) {
        const auto place = std::ranges::find_if(axes, &Axis::counts_frames) - axes.begin();
        std::erase_if(part.axes, std::mem_fn(&Axis::counts_frames));
        part.axes.insert(part.axes.begin() + place, Axis{'I', count});
        part.spacing = part.interval = 0;
    }
    if (channel) {
        std::erase_if(part.axes, [](const Axis& axis) { return axis.letter == 'C'; });
        part.channel_names = only(channel_names, *channel);
        part.colour_tables = only(colour_tables, *channel);
        part.has_bands = false;
        part.picture_bands.clear();
    }
    if (labels.empty()) return part;
    part.labels.resize(count * part.channels());
    for (std::size_t frame = 0; frame < count; ++frame)
        for (std::size_t c = 0; c < part.channels(); ++c)
            part.labels[part.plane_of(frame, c)] = labels[plane_of(first + frame, channel.value_or(c))];
    return part;
}

}  // namespace cleave
