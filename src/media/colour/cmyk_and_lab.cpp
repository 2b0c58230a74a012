#include "media/colour/cmyk_and_lab.hpp"

#include <algorithm>

#include "media/colour/little_cms.hpp"

namespace cleave {
namespace {

/// Returns null if the profile is not a valid CMYK profile. The transform uses 16 bits, which Little CMS runs
/// many times faster than floats.
cms::Transform inks_to_srgb(std::string_view profile) {
    if (profile.empty()) return nullptr;
    return cms::transform(cms::open(profile), TYPE_CMYK_16, cms::rgb_profile({}), TYPE_RGB_16);
}

/// Clamps to 0..1. NaN becomes 0.
float within_unit(float value) {
    return value > 0 ? std::min(value, 1.0f) : 0;
}

}  // namespace

void cmyk_to_srgb(Image& image, std::string_view profile) {
    const cms::Transform transform = inks_to_srgb(profile);
    for (std::size_t i = 0; i < image.values.size(); i += 4) {
        float* pixel = &image.values[i];
        if (transform) {
            std::array<cmsUInt16Number, 4> inks{}, rgb{};
            for (std::size_t c = 0; c < 4; ++c)
                inks[c] = static_cast<cmsUInt16Number>(within_unit(pixel[c]) * 65535.99f);
            cmsDoTransform(transform.get(), inks.data(), rgb.data(), 1);
            for (std::size_t c = 0; c < 3; ++c) pixel[c] = static_cast<float>(rgb[c]) / 65535;
        } else {
            for (std::size_t c = 0; c < 3; ++c) pixel[c] = (1 - pixel[c]) * (1 - pixel[3]);
        }
        pixel[3] = 1;
    }
}

void note_cmyk_profile(DecodedImage& decoded, std::string_view profile) {
    if (profile.empty()) return decoded.note("it is CMYK with no profile, so took its inks as ideal");
    if (!inks_to_srgb(profile))
        decoded.warn("its colour profile is damaged or not for CMYK, so took its inks as ideal");
}

void lab_to_srgb(Image& image) {
    const cms::Profile lab(cmsCreateLab4Profile(nullptr), cmsCloseProfile);
    const cms::Transform transform = cms::transform(lab, TYPE_LabA_FLT, cms::rgb_profile({}), TYPE_RGBA_FLT);
    const auto width = static_cast<cmsUInt32Number>(image.size.width);
    for (std::size_t i = 0; i < image.values.size(); i += std::size_t{4} * width)
        cmsDoTransform(transform.get(), &image.values[i], &image.values[i], width);
    for (float& value : image.values) value = within_unit(value);
}

}  // namespace cleave
