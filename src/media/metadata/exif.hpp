#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

// Reads and writes EXIF directories. No library is used because the directories must move unchanged between a
// JPEG's small EXIF block and any offset in a TIFF. libexif handles only the first, and libtiff only the
// second.
namespace cleave {

namespace exif_tag {
inline constexpr std::uint16_t interoperability_index = 1, document_name = 269, description = 270, make = 271,
                               model = 272, orientation = 274, x_resolution = 282, y_resolution = 283,
                               resolution_unit = 296, date_changed = 306, artist = 315, copyright = 33432,
                               exposure_time = 33434, iptc = 33723, photo_directory = 34665,
                               gps_directory = 34853, version = 36864, date_taken = 36867, maker_note = 37500,
                               user_comment = 37510, colour_space = 40961, lens_model = 42036;
}

/// A JPEG's EXIF block starts with this signature. In other formats it is optional.
inline constexpr std::string_view exif_signature{"Exif\0\0", 6};

/// The type and value of one EXIF tag.
struct ExifField {
    std::uint16_t type = 0;  ///< The TIFF field type.
    std::string bytes;       ///< The value, in this machine's byte order.
    /// If not 0, the value must stay at this offset. Maker notes need this, because they contain offsets of
    /// their own.
    std::size_t pinned_at = 0;

    static ExifField of_text(std::string_view text);
    static ExifField of_bytes(std::string_view raw);
    static ExifField of_short(std::uint16_t number);
    static ExifField of_ratio(double number);
};

using ExifDirectory = std::map<std::uint16_t, ExifField>;

/// Returns the tag's text, trimmed, or an empty string if there is none.
std::string exif_text(const ExifDirectory& directory, std::uint16_t tag);

/// Returns the tag's first number, or 0 if there is none.
double exif_number(const ExifDirectory& directory, std::uint16_t tag);

/// Parsed EXIF data. The tags that link one directory to another are left out.
struct Exif {
    std::endian order = std::endian::little;
    ExifDirectory main, photo, gps;
    ExifDirectory interoperability;  ///< This directory is read but never written.
    std::string thumbnail;           ///< The bytes of a JPEG.
    std::uint16_t thumbnail_orientation = 1;
};

/// Returns whether a tag in the main directory describes the photograph, rather than how its pixels are
/// stored.
bool describes_photograph(std::uint16_t tag);

/// Returns `count` bytes from `offset`, or fewer at the end of the data.
using ByteSource = std::function<std::string(std::size_t offset, std::size_t count)>;

/// Parses an EXIF block, or a whole TIFF or BigTIFF. Damaged fields are skipped, and at most 1 MiB is read in
/// total.
Exif parse_exif(const ByteSource& read);
Exif parse_exif(std::string_view block);

/// Returns the data as a block that starts with a TIFF header, or an empty string if there are no tags.
std::string exif_block(const Exif& exif);

/// Returns one directory and its values, to be written at `offset` in a TIFF. The offset must be even, and
/// the TIFF must use this machine's byte order.
std::string directory_for_tiff(ExifDirectory directory, std::size_t offset, bool is_big_tiff);

}  // namespace cleave
