#pragma once

#include <lcms2.h>

#include <array>
#include <memory>
#include <string_view>

#include "core/image/colour_space.hpp"

// Little CMS's objects, for the code that converts colours and makes profiles.
namespace cleave::cms {

using Profile = std::shared_ptr<void>;
using Transform = std::shared_ptr<void>;
using ToneCurve = std::shared_ptr<cmsToneCurve>;

/// Null if the bytes are no profile.
Profile open(std::string_view bytes);

/// A profile for RGB. A grey profile gives its curve to sRGB's primaries. HLG and PQ, whose curves no profile
/// can hold, give the profile of their light.
Profile rgb_profile(const ColourSpace& space);

Profile rgb_profile(const cmsCIExyY& white, const cmsCIExyYTRIPLE& primaries, const ToneCurve& curve);

/// Null if the profiles do not allow it. Threads may share it.
Transform transform(const Profile& from, cmsUInt32Number from_format, const Profile& to,
                    cmsUInt32Number to_format);

ToneCurve own(cmsToneCurve* curve);
ToneCurve srgb_curve();

/// From the value of a grey to its light, in a profile for grey or RGB.
ToneCurve neutral_curve(const Profile& profile);

/// Whether an RGB profile is no more than three curves and three primaries.
bool is_matrix(const Profile& profile);

/// Of a matrix profile. The curves keep it alive.
std::array<ToneCurve, 3> curves(const Profile& profile);
std::array<cmsCIEXYZ, 3> primaries(const Profile& profile);

/// Whether an RGB profile's values are proportional to light.
bool is_linear(const Profile& profile);

}  // namespace cleave::cms
