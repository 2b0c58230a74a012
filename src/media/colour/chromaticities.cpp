#include "media/colour/chromaticities.hpp"

#include <ImathMatrix.h>

#include <algorithm>
#include <cmath>

#include "media/colour/little_cms.hpp"

namespace cleave {
namespace {

/// The first three are in the order of ColourSpace::Primaries. The last two are ACES 2065-1 and ACEScg.
constexpr std::array<Chromaticities, 5> standard_chromaticities{
    {srgb_chromaticities,
     {0.3127, 0.3290, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060},
     {0.3127, 0.3290, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046},
     {0.32168, 0.33767, 0.7347, 0.2653, 0, 1, 0.0001, -0.077},
     {0.32168, 0.33767, 0.713, 0.293, 0.165, 0.830, 0.128, 0.044}}};

/// Returns the index of the standard that matches within rounding error, or the array's size if none does.
std::size_t standard_near(const Chromaticities& chromaticities) {
    const auto is_near = [&](const Chromaticities& standard) {
        return std::ranges::equal(standard, chromaticities,
                                  [](double a, double b) { return std::abs(a - b) < 1e-3; });
    };
    return std::ranges::find_if(standard_chromaticities, is_near) - standard_chromaticities.begin();
}

}  // namespace

ColourSpace linear_space(const Chromaticities& chromaticities) {
    const std::size_t standard = standard_near(chromaticities);
    if (standard <= static_cast<std::size_t>(ColourSpace::Primaries::Bt2020))
        return {ColourSpace::Transfer::Linear, static_cast<ColourSpace::Primaries>(standard)};
    const bool is_possible = std::ranges::all_of(chromaticities, [](double v) { return std::abs(v) < 10; });
    return {.transfer = ColourSpace::Transfer::Linear,
            .profile = is_possible ? space_of(chromaticities, 1).profile : ""};
}

Chromaticities chromaticities_of(const ColourSpace& space) {
    if (space.profile.empty()) return standard_chromaticities.at(static_cast<std::size_t>(space.primaries));

    // A profile stores its primaries adapted to D50, along with the adaptation matrix, so this undoes the
    // adaptation.
    const cms::Profile profile = cms::rgb_profile(space);
    Imath::M33d adaptation;
    if (const void* tag = cmsReadTag(profile.get(), cmsSigChromaticAdaptationTag))
        std::copy_n(static_cast<const double*>(tag), 9, adaptation.getValue());
    const Imath::M33d undo = adaptation.transposed().inverse();
    const auto [red, green, blue] = cms::primaries(profile);
    Chromaticities found{};
    std::size_t next = 0;
    for (const cmsCIEXYZ& adapted : {*cmsD50_XYZ(), red, green, blue}) {
        const Imath::V3d own = Imath::V3d(adapted.X, adapted.Y, adapted.Z) * undo;
        found.at(next++) = own.x / (own.x + own.y + own.z);
        found.at(next++) = own.y / (own.x + own.y + own.z);
    }
    const std::size_t standard = standard_near(found);
    return standard < standard_chromaticities.size() ? standard_chromaticities.at(standard) : found;
}

}  // namespace cleave
