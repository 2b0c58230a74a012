#include "media/exr/exr_attributes.hpp"

#include <ImfIntAttribute.h>
#include <ImfStandardAttributes.h>

#include "media/colour/chromaticities.hpp"
#include "media/metadata/attachments.hpp"
#include "media/metadata/kept_metadata.hpp"

namespace cleave {
namespace {

/// Pairs an OpenEXR text attribute with the equivalent EXIF tag.
struct ExrExifMapping {
    const char* attribute;
    ExifDirectory Exif::*directory;
    std::uint16_t tag;
};

/// OpenEXR has no standard attribute for the author, so this uses OpenImageIO's name for it.
constexpr auto exr_exif_mappings = std::to_array<ExrExifMapping>({
    {"owner", &Exif::main, exif_tag::copyright},
    {"Artist", &Exif::main, exif_tag::artist},
    {"comments", &Exif::main, exif_tag::description},
    {"capDate", &Exif::photo, exif_tag::date_taken},
    {"cameraMake", &Exif::main, exif_tag::make},
    {"cameraModel", &Exif::main, exif_tag::model},
    {"lensModel", &Exif::photo, exif_tag::lens_model},
});

constexpr const char* numbers_attribute = "cleave:plainNumbers";

}  // namespace

void read_exr_attributes(const Imf::Header& header, DecodedImage& decoded) {
    Exif exif;
    for (const auto& [attribute, directory, tag] : exr_exif_mappings)
        if (const auto* text = header.findTypedAttribute<Imf::StringAttribute>(attribute))
            (exif.*directory)[tag] = ExifField::of_text(text->value());
    Attachments attachments{.metadata = {exif_block(exif)}, .space = {ColourSpace::Transfer::Linear}};
    if (Imf::hasChromaticities(header)) {
        const auto& [red, green, blue, white] = Imf::chromaticities(header);
        attachments.space = linear_space({white.x, white.y, red.x, red.y, green.x, green.y, blue.x, blue.y});
    }
    if (Imf::hasXDensity(header) && std::isnormal(Imf::xDensity(header)))
        attachments.dpi = {Imf::xDensity(header), Imf::xDensity(header) * header.pixelAspectRatio()};
    attach(decoded, std::move(attachments));
}

void write_exr_attributes(const Encoding& encoding, Size size, Imf::Header& header) {
    const ColourSpace& space = encoding.description.colour;
    if (const Chromaticities all = chromaticities_of(space); all != srgb_chromaticities) {
        const auto point = [&](std::size_t i) { return Imath::V2f(Imath::V2d(all[2 * i], all[2 * i + 1])); };
        Imf::addChromaticities(header, {point(1), point(2), point(3), point(0)});
    }
    const KeptMetadata kept = kept_metadata(encoding, size);
    for (const auto& [attribute, directory, tag] : exr_exif_mappings)
        if (const std::string text = exif_text(kept.exif.*directory, tag); !text.empty())
            header.insert(attribute, Imf::StringAttribute(text));
    // Viewers stretch a picture whose pixels are not square, so the resolution is written only for square
    // pixels.
    if (kept.dpi && std::abs((*kept.dpi)[0] / (*kept.dpi)[1] - 1) < 0.01)
        Imf::addXDensity(header, static_cast<float>((*kept.dpi)[0]));
}

void mark_exr_as_numbers(Imf::Header& header) {
    header.insert(numbers_attribute, Imf::IntAttribute(1));
}

bool is_exr_marked_as_numbers(const Imf::Header& header) {
    const auto* mark = header.findTypedAttribute<Imf::IntAttribute>(numbers_attribute);
    return mark != nullptr && mark->value() != 0;
}

}  // namespace cleave
