#include "media/metadata/attachments.hpp"

#include <cmath>

#include "media/colour/profile.hpp"
#include "media/metadata/exif.hpp"
#include "media/metadata/iptc.hpp"
#include "media/metadata/orientation.hpp"
#include "media/pixels/byte_fields.hpp"

namespace cleave {
namespace {

/// Cameras that are set to Adobe RGB embed no profile. They only say so in the EXIF data, in one of two ways.
std::optional<ColourSpace> marked_adobe_rgb(const Exif& exif) {
    const double mark = exif_number(exif.photo, exif_tag::colour_space);
    if (mark != 2 &&
        (mark == 1 || exif_text(exif.interoperability, exif_tag::interoperability_index) != "R03"))
        return std::nullopt;
    return space_of({0.3127, 0.3290, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06}, 563.0 / 256);
}

std::array<double, 2> dpi_in(const Exif& exif) {
    constexpr int no_unit = 1, centimetres = 3;
    const double unit = exif_number(exif.main, exif_tag::resolution_unit);
    const double inch = unit == no_unit ? 0 : unit == centimetres ? 2.54 : 1;
    return {inch * exif_number(exif.main, exif_tag::x_resolution),
            inch * exif_number(exif.main, exif_tag::y_resolution)};
}

}  // namespace

void Attachments::take_dots_per_metre(double across, double down) {
    constexpr double inch = 0.0254;
    // 300 dpi is stored as 11811, which would come back as 299.9994.
    const auto per_inch = [&](double per_metre) {
        const double whole = std::round(per_metre * inch);
        return std::abs(whole / inch - per_metre) < 1 ? whole : per_metre * inch;
    };
    dpi = {per_inch(across), per_inch(down)};
}

void attach(DecodedImage& decoded, Attachments attachments) {
    ImageDescription& description = decoded.description;
    description.metadata = std::move(attachments.metadata);
    if (description.metadata.exif.starts_with(exif_signature))
        description.metadata.exif.erase(0, exif_signature.size());
    const Exif exif = parse_exif(description.metadata.exif);
    description.colour = std::move(attachments.space);
    if (description.colour.is_srgb() && !attachments.is_grey && attachments.profile.empty())
        description.colour = marked_adobe_rgb(exif).value_or(ColourSpace{});
    apply_profile(decoded, attachments.profile, attachments.is_grey);

    const int orientation = attachments.is_upright ? 1 : orientation_in(description.metadata.exif);
    if (decoded.samples) {
        decoded.samples = decoded.samples.seen_as(upright(*decoded.samples, orientation));
        decoded.image.size = decoded.samples->size;
    } else {
        decoded.image = upright(std::move(decoded.image), orientation);
    }
    auto [across, down] = attachments.dpi[0] > 0 ? attachments.dpi : dpi_in(exif);
    if (across <= 0 || down <= 0) return;
    if (is_sideways(orientation)) std::swap(across, down);
    Calibration& calibration = description.calibration;
    calibration.size = decoded.image.size;
    calibration.pixel_width = 1 / across;
    calibration.pixel_height = 1 / down;
    calibration.unit = "inch";
}

Attachments psd_attachments(std::string_view file) {
    constexpr std::size_t palette_at = 26;
    const std::size_t block_at = palette_at + 4 + number_at<std::uint32_t>(file, palette_at);
    const std::string_view block = part_at(file, block_at + 4, number_at<std::uint32_t>(file, block_at));
    const auto resource = [&](PhotoshopResource wanted) {
        return std::string(photoshop_resource(block, wanted));
    };
    const std::string resolution = resource(PhotoshopResource::Resolution);
    return {.metadata = {resource(PhotoshopResource::Exif), resource(PhotoshopResource::Xmp),
                         resource(PhotoshopResource::Iptc)},
            .profile = resource(PhotoshopResource::Profile),
            .dpi = {number_at<std::uint32_t>(resolution, 0) / 65536.0,
                    number_at<std::uint32_t>(resolution, 8) / 65536.0}};
}

Attachments bmp_attachments(std::string_view file) {
    const std::string_view header = part_at(file, 14);
    const auto field = [&](std::size_t at) {
        return number_at<std::uint32_t>(header, at, std::endian::little);
    };
    constexpr std::size_t version_3_bytes = 40, version_5_bytes = 124;
    Attachments attachments;
    if (field(0) >= version_3_bytes) attachments.take_dots_per_metre(field(24), field(28));
    if (field(0) >= version_5_bytes && part_at(header, 56, 4) == "DEBM")
        attachments.profile = part_at(header, field(112), field(116));
    return attachments;
}

}  // namespace cleave
