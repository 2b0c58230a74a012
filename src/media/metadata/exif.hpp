#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

// EXIF's directories of tags. They are read and written here because they must pass unchanged between the
// small block that a JPEG holds and any place in a TIFF. libexif knows only the first, and libtiff only the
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

/// A JPEG's block begins with this, and other formats' may.
inline constexpr std::string_view exif_signature{"Exif\0\0", 6};

struct ExifField {
    std::uint16_t type = 0;     ///< as TIFF numbers them
    std::string bytes;          ///< in this machine's byte order
    std::size_t pinned_at = 0;  ///< the place that a maker note must keep, as it holds offsets of its own

    static ExifField of_text(std::string_view text);
    static ExifField of_bytes(std::string_view raw);
    static ExifField of_short(std::uint16_t number);
    static ExifField of_ratio(double number);
};

using ExifDirectory = std::map<std::uint16_t, ExifField>;

/// Trimmed; empty if there is no such text.
std::string exif_text(const ExifDirectory& directory, std::uint16_t tag);

/// 0 if there is no such number.
double exif_number(const ExifDirectory& directory, std::uint16_t tag);

/// The tags that point from one directory to another are not among the fields.
struct Exif {
    std::endian order = std::endian::little;
    ExifDirectory main, photo, gps;
    ExifDirectory interoperability;  ///< is not written
    std::string thumbnail;           ///< a JPEG
    std::uint16_t thumbnail_orientation = 1;
};

/// Whether a tag of the main directory tells of the photograph, and not of how its pixels are stored.
bool tells_of_photograph(std::uint16_t tag);

/// Gives `count` bytes from `offset`, or as many as there are.
using ByteSource = std::function<std::string(std::size_t offset, std::size_t count)>;

/// Of a block, or a whole TIFF or BigTIFF. What is damaged, or past a mebibyte in all, is left out.
Exif parse_exif(const ByteSource& read);
Exif parse_exif(std::string_view block);

/// From the TIFF header on; empty if there is nothing to say.
std::string exif_block(const Exif& exif);

/// One directory and its values, to be put at the even `offset` of a TIFF in this machine's byte order.
std::string directory_for_tiff(ExifDirectory directory, std::size_t offset, bool is_big_tiff);

}  // namespace cleave
