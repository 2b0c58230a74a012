#include "media/colour/little_cms.hpp"

#include <algorithm>
#include <new>
#include <vector>

#include "core/error.hpp"

namespace cleave::cms {
namespace {

constexpr cmsCIExyY d65{0.3127, 0.3290, 1};

/// These are in the order of ColourSpace::Primaries.
constexpr std::array<cmsCIExyYTRIPLE, 3> named_primaries{
    {{{0.640, 0.330, 1}, {0.300, 0.600, 1}, {0.150, 0.060, 1}},
     {{0.680, 0.320, 1}, {0.265, 0.690, 1}, {0.150, 0.060, 1}},
     {{0.708, 0.292, 1}, {0.170, 0.797, 1}, {0.131, 0.046, 1}}}};

constexpr std::array curve_tags{cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
constexpr std::array primary_tags{cmsSigRedColorantTag, cmsSigGreenColorantTag, cmsSigBlueColorantTag};

Profile own_profile(cmsHPROFILE profile) {
    return profile != nullptr ? Profile(profile, cmsCloseProfile) : nullptr;
}

ToneCurve curve_tag(const Profile& profile, cmsTagSignature tag) {
    return {profile, static_cast<cmsToneCurve*>(cmsReadTag(profile.get(), tag))};
}

ToneCurve measured_neutral_curve(const Profile& profile, bool is_grey) {
    const Transform to_light = transform(profile, is_grey ? TYPE_GRAY_FLT : TYPE_RGB_FLT,
                                         rgb_profile({ColourSpace::Transfer::Linear}), TYPE_RGB_FLT);
    if (!to_light) throw Error("the colour profile is damaged");
    std::vector<cmsUInt16Number> table(1024);
    for (std::size_t i = 0; i < table.size(); ++i) {
        const float level = static_cast<float>(i) / static_cast<float>(table.size() - 1);
        std::array<float, 3> grey{level, level, level}, light{};
        cmsDoTransform(to_light.get(), grey.data(), light.data(), 1);
        table[i] = light[1] > 0 ? static_cast<cmsUInt16Number>(std::min(light[1], 1.0f) * 65535) : 0;
    }
    return own(
        cmsBuildTabulatedToneCurve16(nullptr, static_cast<cmsUInt32Number>(table.size()), table.data()));
}

}  // namespace

Profile open(std::string_view bytes) {
    return own_profile(cmsOpenProfileFromMem(bytes.data(), static_cast<cmsUInt32Number>(bytes.size())));
}

Profile rgb_profile(const ColourSpace& space) {
    if (space.profile.empty()) {
        return rgb_profile(
            d65, named_primaries.at(static_cast<std::size_t>(space.primaries)),
            space.transfer == ColourSpace::Transfer::Srgb ? srgb_curve() : own(cmsBuildGamma(nullptr, 1)));
    }
    Profile profile = open(space.profile);
    if (!profile) throw Error("the colour profile is damaged");
    if (cmsGetColorSpace(profile.get()) != cmsSigGrayData) return profile;
    return rgb_profile(d65, named_primaries[0], neutral_curve(profile));
}

Profile rgb_profile(const cmsCIExyY& white, const cmsCIExyYTRIPLE& primaries, const ToneCurve& curve) {
    const std::array each{curve.get(), curve.get(), curve.get()};
    return own_profile(cmsCreateRGBProfile(&white, &primaries, each.data()));
}

Transform transform(const Profile& from, cmsUInt32Number from_format, const Profile& to,
                    cmsUInt32Number to_format) {
    if (!from || !to) return nullptr;
    // Image viewers use the perceptual intent.
    cmsHTRANSFORM made =
        cmsCreateTransform(from.get(), from_format, to.get(), to_format, INTENT_PERCEPTUAL, cmsFLAGS_NOCACHE);
    return made != nullptr ? Transform(made, cmsDeleteTransform) : nullptr;
}

ToneCurve own(cmsToneCurve* curve) {
    if (curve == nullptr) throw std::bad_alloc();
    return {curve, cmsFreeToneCurve};
}

ToneCurve srgb_curve() {
    constexpr int power_with_straight_foot = 4;
    constexpr std::array parameters{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    return own(cmsBuildParametricToneCurve(nullptr, power_with_straight_foot, parameters.data()));
}

ToneCurve neutral_curve(const Profile& profile) {
    if (is_matrix(profile)) return curves(profile)[1];
    const bool is_grey = cmsGetColorSpace(profile.get()) == cmsSigGrayData;
    // If the profile's connection space is Lab, the tag gives lightness rather than linear light.
    if (is_grey && cmsGetPCS(profile.get()) == cmsSigXYZData)
        if (ToneCurve curve = curve_tag(profile, cmsSigGrayTRCTag)) return curve;
    return measured_neutral_curve(profile, is_grey);
}

bool is_matrix(const Profile& profile) {
    const auto has = [&](cmsTagSignature tag) { return cmsReadTag(profile.get(), tag) != nullptr; };
    return cmsGetColorSpace(profile.get()) == cmsSigRgbData && !has(cmsSigAToB0Tag) &&
           std::ranges::all_of(curve_tags, has) && std::ranges::all_of(primary_tags, has);
}

std::array<ToneCurve, 3> curves(const Profile& profile) {
    std::array<ToneCurve, 3> found;
    std::ranges::transform(curve_tags, found.begin(), [&](auto tag) { return curve_tag(profile, tag); });
    return found;
}

std::array<cmsCIEXYZ, 3> primaries(const Profile& profile) {
    std::array<cmsCIEXYZ, 3> found{};
    std::ranges::transform(primary_tags, found.begin(), [&](auto tag) {
        return *static_cast<const cmsCIEXYZ*>(cmsReadTag(profile.get(), tag));
    });
    return found;
}

bool is_linear(const Profile& profile) {
    return is_matrix(profile) && std::ranges::all_of(curves(profile), [](const ToneCurve& curve) {
               return cmsIsToneCurveLinear(curve.get()) != 0;
           });
}

}  // namespace cleave::cms
