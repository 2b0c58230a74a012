#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/strings.hpp"

namespace cleave {

inline constexpr std::size_t max_planes = 1 << 20;

/// One dimension of an array, lettered as in tifffile. Y and X lie within a plane, C counts channels, and S
/// counts a picture's colours. Any other letter counts frames: T for time, Z for depth, I or Q if unknown.
struct Axis {
    char letter;
    std::size_t length = 1;

    bool is_in_picture() const { return letter == 'Y' || letter == 'X' || letter == 'S'; }
    bool counts_frames() const { return !is_in_picture() && letter != 'C'; }
};

/// "TYX"
std::string letters_of(std::span<const Axis> axes);

/// "3x16x16"
std::string shape_of(std::span<const Axis> axes);

/// Letters the axes as `--axes` says. N, H and W will do for Q, Y and X.
void name_axes(std::span<Axis> axes, std::string_view letters);

/// How a file's planes are arranged, and what it says of them. A plane is one channel of one frame, and is
/// grey or a picture in colour. Planes and frames are numbered in the order of the axes.
struct StackLayout {
    /// How a TIFF tells of all this.
    enum class Convention : std::uint8_t { Pages, Shaped, ImageJ, Ome };

    std::vector<Axis> axes{{'Y'}, {'X'}};  ///< the slowest first; a picture's colours are not among them
    bool has_named_axes = false;           ///< else their letters are only guesses
    Strings channel_names;                 ///< none, or one for each
    double spacing = 0, interval = 0;      ///< along Z and T; 0 if unknown
    std::string spacing_unit, interval_unit;

    Convention convention = Convention::Pages;
    bool has_bands = false;  ///< the channels share a TIFF's page
    bool is_planar = false;  ///< a page holds its bands or colours one after another
    char sample_letter = 0;  ///< what the description calls those, if anything
    /// Where the first channel is a picture, and others such as near infrared follow: the bands that it
    /// takes up, as "red", "green", "blue" and "alpha", or "grey" and "alpha".
    Strings picture_bands;

    std::vector<std::u16string> labels;  ///< ImageJ's: none, or one for each plane
    Strings colour_tables;               ///< ImageJ's: none, or one for each channel
    std::string other_facts;             ///< the rest of the description, in its convention

    /// 1 if there is no such axis.
    std::size_t length_of(char letter) const;
    std::size_t channels() const { return length_of('C'); }
    std::size_t frames() const;
    std::size_t plane_of(std::size_t frame, std::size_t channel) const;

    /// Whether there is more to it than one picture's rows and columns.
    /// An array whose colours come first may well be three planes of data, so it keeps its shape too.
    bool is_stack() const {
        return frames() * channels() > 1 || !axes.front().is_in_picture() ||
               (convention == Convention::Shaped && is_planar);
    }

    /// An axis that is cut down to one step is left out. Frames that do not fill a box lie along one axis, I.
    StackLayout part(std::size_t first, std::size_t count, std::optional<std::size_t> channel = {}) const;
};

}  // namespace cleave
