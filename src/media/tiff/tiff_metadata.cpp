#include "media/tiff/tiff_metadata.hpp"

#include <algorithm>
#include <cstdio>

#include "media/colour/cmyk_and_lab.hpp"
#include "media/colour/profile.hpp"
#include "media/colour/stored_space.hpp"
#include "media/metadata/iptc.hpp"
#include "media/metadata/kept_metadata.hpp"

namespace cleave {
namespace {

/// Returns whether an image description is a page layout, as scientific programs write, rather than a
/// caption. A layout would be wrong for a new file.
bool is_layout(std::string_view description) {
    return std::ranges::any_of(std::array{"ImageJ=", "SCIFIO=", "shape=", "{", "<", "Aperio "},
                               [&](const char* start) { return description.starts_with(start); });
}

Metadata metadata_of_tiff(const TiffHandle& tiff, const InputFile& file) {
    Exif exif = parse_exif(
        [&](std::size_t at, std::size_t count) { return at < file.size() ? file.read(at, count) : ""; });
    Metadata metadata{.xmp = std::string(bytes_tag(tiff, TIFFTAG_XMLPACKET)),
                      .iptc = exif.main[exif_tag::iptc].bytes};
    if (metadata.iptc.empty())
        metadata.iptc = photoshop_resource(bytes_tag(tiff, TIFFTAG_PHOTOSHOP), PhotoshopResource::Iptc);
    std::erase_if(exif.main, [](const auto& field) { return !describes_photograph(field.first); });
    if (is_layout(exif_text(exif.main, exif_tag::description))) exif.main.erase(exif_tag::description);
    metadata.exif = exif_block(exif);
    return metadata;
}

void set_bytes_tag(const TiffHandle& tiff, std::uint32_t tag, std::string_view bytes) {
    if (!bytes.empty()) TIFFSetField(tiff.get(), tag, static_cast<std::uint32_t>(bytes.size()), bytes.data());
}

/// Appends a directory to the file, and points the page's `tag` at it.
void append_directory(const TiffHandle& tiff, std::uint32_t tag, const ExifDirectory& directory) {
    if (directory.empty()) return;
    TIFF* file = tiff.get();
    const std::uint64_t end = TIFFGetSeekProc(file)(TIFFClientdata(file), 0, SEEK_END),
                        offset = end + end % 2;
    std::string bytes =
        std::string(end % 2, '\0') + directory_for_tiff(directory, offset, TIFFIsBigTIFF(file) != 0);
    tiff.require(TIFFGetWriteProc(file)(TIFFClientdata(file), bytes.data(), std::ssize(bytes)) ==
                 std::ssize(bytes));
    TIFFSetField(file, tag, offset);
}

void write_exif(const TiffHandle& tiff, Exif exif) {
    using namespace exif_tag;
    for (const std::uint32_t tag :
         {document_name, description, make, model, date_changed, artist, copyright}) {
        const std::string text = exif_text(exif.main, static_cast<std::uint16_t>(tag));
        if (!text.empty() && tiff.tag<const char*>(tag) == nullptr)
            TIFFSetField(tiff.get(), tag, text.c_str());
    }
    // libtiff does not allow the higher-numbered tags in a page's own directory.
    exif.photo.insert(exif.main.lower_bound(exposure_time), exif.main.end());
    append_directory(tiff, TIFFTAG_EXIFIFD, exif.photo);
    append_directory(tiff, TIFFTAG_GPSIFD, exif.gps);
}

}  // namespace

std::string_view bytes_tag(const TiffHandle& tiff, std::uint32_t tag) {
    std::uint32_t count = 0;
    const char* bytes = nullptr;
    return TIFFGetField(tiff.get(), tag, &count, &bytes) != 0 ? std::string_view(bytes, count) : "";
}

void read_colour_and_metadata(const TiffHandle& tiff, const InputFile& file, DecodedImage& decoded) {
    decoded.description.metadata = metadata_of_tiff(tiff, file);
    const std::string_view profile = bytes_tag(tiff, TIFFTAG_ICCPROFILE);
    switch (tiff.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)) {
        case PHOTOMETRIC_SEPARATED: return note_cmyk_profile(decoded, profile);
        case PHOTOMETRIC_CIELAB:
        case PHOTOMETRIC_ICCLAB: return;
        case PHOTOMETRIC_MINISBLACK:
        case PHOTOMETRIC_MINISWHITE: return apply_profile(decoded, profile, true);
        default: return apply_profile(decoded, profile, false);
    }
}

void write_colour_and_metadata(const TiffHandle& tiff, const Encoding& encoding, bool is_first_page) {
    const ColourSpace space = stored_space(OutputFormat::Tiff, encoding);
    const bool is_grey = tiff.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_RGB;
    set_bytes_tag(tiff, TIFFTAG_ICCPROFILE, profile_for(space, is_grey));
    if (!is_first_page) return;
    // The size affects only the resolution, which write_calibration writes instead.
    KeptMetadata metadata = kept_metadata(encoding, encoding.description.calibration.size);
    set_bytes_tag(tiff, TIFFTAG_XMLPACKET, metadata.xmp);
    set_bytes_tag(tiff, TIFFTAG_RICHTIFFIPTC, metadata.iptc);
    write_exif(tiff, std::move(metadata.exif));
}

}  // namespace cleave
