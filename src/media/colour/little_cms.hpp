#pragma once

#include <lcms2.h>

#include <array>
#include <memory>
#include <string_view>

#include "core/image/colour_space.hpp"

// Owning handles and helpers for Little CMS, used to convert colours and to make profiles.
namespace cleave::cms {

using Profile = std::shared_ptr<void>;
using Transform = std::shared_ptr<void>;
using ToneCurve = std::shared_ptr<cmsToneCurve>;

/// Returns null if the bytes are not a profile.
Profile open(std::string_view bytes);

/// Returns an RGB profile for the space. For a grey profile, the result has its curve and sRGB's primaries.
/// No profile can hold the HLG or PQ curve, so those spaces get a linear profile.
Profile rgb_profile(const ColourSpace& space);

Profile rgb_profile(const cmsCIExyY& white, const cmsCIExyYTRIPLE& primaries, const ToneCurve& curve);

/// Returns null if the profiles do not allow the transform. Threads may share the result.
Transform transform(const Profile& from, cmsUInt32Number from_format, const Profile& to,
                    cmsUInt32Number to_format);

ToneCurve own(cmsToneCurve* curve);
ToneCurve srgb_curve();

/// Returns the curve from a grey value to linear light. The profile may be grey or RGB.
ToneCurve neutral_curve(const Profile& profile);

/// Returns whether an RGB profile consists only of three curves and three primaries.
bool is_matrix(const Profile& profile);

/// Returns the curves of a matrix profile. They keep the profile alive.
std::array<ToneCurve, 3> curves(const Profile& profile);
std::array<cmsCIEXYZ, 3> primaries(const Profile& profile);

/// Returns whether an RGB profile's values are proportional to light.
bool is_linear(const Profile& profile);

}  // namespace cleave::cms
