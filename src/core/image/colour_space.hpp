#pragma once

#include <cstdint>
#include <string>

namespace cleave {

/// What a picture's values mean as colour. The default is sRGB.
struct ColourSpace {
    enum class Transfer : std::uint8_t { Srgb, Linear, Hlg, Pq };
    enum class Primaries : std::uint8_t { Bt709, P3, Bt2020 };

    Transfer transfer = Transfer::Srgb;
    Primaries primaries = Primaries::Bt709;
    std::string profile;  ///< the bytes of an ICC profile for RGB or grey, which overrules the two above

    bool is_srgb() const { return *this == ColourSpace{}; }
    bool operator==(const ColourSpace&) const = default;
};

}  // namespace cleave
