#include "media/colour/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "media/colour/little_cms.hpp"
#include "media/pixels/byte_fields.hpp"

namespace cleave {
namespace {

std::string saved_profile(const cms::Profile& profile, const char* name) {
    const std::unique_ptr<cmsMLU, decltype(&cmsMLUfree)> text(cmsMLUalloc(nullptr, 1), cmsMLUfree);
    cmsMLUsetASCII(text.get(), "en", "US", name);
    cmsWriteTag(profile.get(), cmsSigProfileDescriptionTag, text.get());
    cmsUInt32Number size = 0;
    cmsSaveProfileToMem(profile.get(), nullptr, &size);
    std::string bytes(size, '\0');
    cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
    // The creation date is fixed at 1 January 2000, so that the same picture always gives the same file.
    constexpr std::size_t date_at = 24;
    constexpr std::string_view date{"\x07\xd0\0\1\0\1\0\0\0\0\0\0", 12};
    return bytes.replace(date_at, date.size(), date);
}

bool is_usable(const cms::Profile& profile, bool is_grey) {
    if (cms::is_matrix(profile)) {
        // Colours cannot be converted to a profile whose three primaries lie in one plane.
        return cms::transform(cms::rgb_profile({}), TYPE_RGB_FLT, profile, TYPE_RGB_FLT) != nullptr;
    }
    return cms::transform(profile, is_grey ? TYPE_GRAY_FLT : TYPE_RGB_FLT, cms::rgb_profile({}),
                          TYPE_RGB_FLT) != nullptr;
}

/// Marks the space of a linear profile as linear. Standard primaries replace the profile if they match it.
ColourSpace as_linear_light(ColourSpace space) {
    const auto stated = cms::primaries(cms::rgb_profile(space));
    const auto is_near = [](const cmsCIEXYZ& a, const cmsCIEXYZ& b) {
        return std::hypot(a.X - b.X, a.Y - b.Y, a.Z - b.Z) < 1e-3;
    };
    using enum ColourSpace::Primaries;
    for (const auto primaries : {Bt709, P3, Bt2020}) {
        ColourSpace named{ColourSpace::Transfer::Linear, primaries};
        if (std::ranges::equal(stated, cms::primaries(cms::rgb_profile(named)), is_near)) return named;
    }
    space.transfer = ColourSpace::Transfer::Linear;
    return space;
}

}  // namespace

void apply_profile(DecodedImage& decoded, std::string_view profile, bool is_grey_file) {
    if (profile.empty()) return;
    const cms::Profile opened = cms::open(profile);
    if (opened && cmsGetColorSpace(opened.get()) != (is_grey_file ? cmsSigGrayData : cmsSigRgbData))
        return decoded.warn(fmt::format("its colour profile is not for {}, so took it as sRGB",
                                        is_grey_file ? "grey" : "RGB"));
    if (!opened || !is_usable(opened, is_grey_file))
        return decoded.warn("its colour profile is damaged, so took it as sRGB");
    // Some files pad a profile beyond its stated length, and libpng would refuse to read it with the padding.
    const std::size_t length = number_at<std::uint32_t>(profile, 0);
    ColourSpace& space = decoded.description.colour = {.profile = std::string(profile.substr(0, length))};
    if (decoded.image.depth == 0 && is_linear_light(space)) space = as_linear_light(std::move(space));
}

std::string profile_for(const ColourSpace& space, bool is_grey_file) {
    const bool is_named = space.profile.empty(), is_linear = is_named && is_linear_light(space);
    if (is_named && !is_linear && (is_grey_file || space.is_srgb())) return {};
    const cms::Profile rgb = cms::rgb_profile(space);
    if (!is_named && (cmsGetColorSpace(cms::open(space.profile).get()) == cmsSigGrayData) == is_grey_file)
        return space.profile;
    if (is_grey_file) {
        const cms::Profile grey(cmsCreateGrayProfile(cmsD50_xyY(), cms::neutral_curve(rgb).get()),
                                cmsCloseProfile);
        return saved_profile(grey, is_linear ? "Linear grey" : "Grey with the curve of an RGB profile");
    }
    if (!is_named) return saved_profile(rgb, "RGB with the curve of a grey profile");
    const char* primaries =
        std::array{"BT.709", "P3", "BT.2020"}.at(static_cast<std::size_t>(space.primaries));
    return saved_profile(rgb, fmt::format("{} {}", is_linear ? "Linear" : "Display", primaries).c_str());
}

bool is_linear_light(const ColourSpace& space) {
    return space.profile.empty() ? space.transfer == ColourSpace::Transfer::Linear
                                 : cms::is_linear(cms::rgb_profile(space));
}

ColourSpace space_of(const Chromaticities& chromaticities, std::optional<double> gamma) {
    const auto point = [&](std::size_t i) {
        return cmsCIExyY{chromaticities[2 * i], chromaticities[2 * i + 1], 1};
    };
    if (point(0).y <= 0 || (gamma && !(*gamma > 0.1 && *gamma < 10))) return {};
    const cms::Profile profile =
        cms::rgb_profile(point(0), {point(1), point(2), point(3)},
                         gamma ? cms::own(cmsBuildGamma(nullptr, *gamma)) : cms::srgb_curve());
    if (!profile || !is_usable(profile, false)) return {};
    const std::string name =
        gamma ? fmt::format("RGB with gamma {:.2f}", *gamma) : "RGB with the curve of sRGB";
    return {.profile = saved_profile(profile, name.c_str())};
}

}  // namespace cleave
