#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/strings.hpp"

namespace cleave {

inline constexpr std::size_t max_planes = 1 << 20;

/// One dimension of an array, with the letters that tifffile uses. Y and X are a plane's rows and columns, C
/// counts channels, and S counts a picture's colours. Any other letter counts frames: T for time, Z for
/// depth, and I or Q if unknown.
struct Axis {
    char letter;
    std::size_t length = 1;

    bool is_in_picture() const { return letter == 'Y' || letter == 'X' || letter == 'S'; }
    bool counts_frames() const { return !is_in_picture() && letter != 'C'; }
};

/// Marks the axis whose 2 to 4 planes StackReader joins into one image of data. The user writes it as D. It
/// is not a capital here, because a TIFF's description may use any capital to count frames.
inline constexpr char data_axis = 'd';

/// Returns the axes' letters, such as "TYX".
std::string letters_of(std::span<const Axis> axes);

/// Returns the axes' lengths, such as "3x16x16".
std::string shape_of(std::span<const Axis> axes);

/// Sets the axes' letters from the --axes option. N, H and W are accepted for Q, Y and X, and D becomes
/// `data_axis`.
void name_axes(std::span<Axis> axes, std::string_view letters);

/// Returns whether the letters of the --axes option say that a file holds data.
inline bool names_data(std::string_view letters) {
    return letters.find_first_of("Dd") != std::string_view::npos;
}

/// Describes how a file's planes are arranged and labelled. A plane is one channel of one frame, and is
/// grey, a colour picture or an image of data. Planes and frames are numbered in the order of the axes.
struct StackLayout {
    /// The way that a TIFF records the layout.
    enum class Convention : std::uint8_t { Pages, Shaped, ImageJ, Ome };

    /// The slowest-varying axis is first. A picture's colours are not an axis, nor are the numbers in a pixel
    /// of data.
    std::vector<Axis> axes{{'Y'}, {'X'}};
    bool has_named_axes = false;       ///< If false, the letters are only guesses.
    Strings channel_names;             ///< Empty, or one name per channel.
    double spacing = 0, interval = 0;  ///< The steps along Z and T, or 0 if unknown.
    std::string spacing_unit, interval_unit;

    Convention convention = Convention::Pages;
    bool has_bands = false;  ///< True if the channels are samples within one TIFF page.
    bool is_planar = false;  ///< True if a page stores its bands or colours one after another.
    char sample_letter = 0;  ///< The description's letter for those bands or colours, or 0.
    /// Names the bands that make up the first channel, when that channel is a picture and others (such as
    /// near infrared) follow it. The names are "red", "green", "blue" and "alpha", or "grey" and "alpha".
    Strings picture_bands;

    std::vector<std::u16string> labels;  ///< ImageJ's labels: empty, or one per plane.
    Strings colour_tables;               ///< ImageJ's colour tables: empty, or one per channel.
    std::string other_entries;           ///< The rest of the TIFF description, in its convention's syntax.

    /// Returns the length of an axis, or 1 if there is no such axis.
    std::size_t length_of(char letter) const;
    std::size_t channels() const { return length_of('C'); }
    std::size_t frames() const;
    std::size_t plane_of(std::size_t frame, std::size_t channel) const;

    /// Returns whether the file has more structure than one picture's rows and columns. An array whose
    /// colours come first may really be three planes of data, so it counts as a stack and keeps its shape.
    bool is_stack() const {
        return frames() * channels() > 1 || !axes.front().is_in_picture() ||
               (convention == Convention::Shaped && is_planar);
    }

    /// Returns the layout of `count` frames from `first`, and optionally of one channel only. An axis that
    /// shrinks to length 1 is dropped. If the frames are not a rectangular slice of the axes, they get a
    /// single axis, I.
    StackLayout part(std::size_t first, std::size_t count, std::optional<std::size_t> channel = {}) const;
};

}  // namespace cleave
