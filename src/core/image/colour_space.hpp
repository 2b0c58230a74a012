#pragma once

#include <cstdint>
#include <string>

namespace cleave {

/// Describes how a picture's values map to colours. The default is sRGB.
struct ColourSpace {
    enum class Transfer : std::uint8_t { Srgb, Linear, Hlg, Pq };
    enum class Primaries : std::uint8_t { Bt709, P3, Bt2020 };

    Transfer transfer = Transfer::Srgb;
    Primaries primaries = Primaries::Bt709;
    /// An ICC profile for RGB or grey, as bytes. If there is one, it overrides `transfer` and `primaries`.
    std::string profile;

    bool is_srgb() const { return *this == ColourSpace{}; }
    bool operator==(const ColourSpace&) const = default;
};

}  // namespace cleave
