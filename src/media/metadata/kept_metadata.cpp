#include "media/metadata/kept_metadata.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "core/strings.hpp"
#include "media/metadata/iptc.hpp"
#include "media/metadata/xmp.hpp"

namespace cleave {
namespace {

/// One field, such as the author, with its name in each kind of metadata. The name is 0 or empty if that kind
/// lacks the field.
struct SharedField {
    std::uint16_t exif;
    std::string_view xmp;  ///< The names are in order of preference.
    int iptc;
    const char* png;
};

constexpr int iptc_date = 55, iptc_time = 60;
constexpr std::array<SharedField, 8> shared_fields{{
    {exif_tag::artist, "dc:creator tiff:Artist", 80, "Author"},
    {exif_tag::copyright, "dc:rights tiff:Copyright", 116, "Copyright"},
    {exif_tag::document_name, "dc:title", 5, "Title"},
    {exif_tag::description, "dc:description tiff:ImageDescription", 120, "Description"},
    {exif_tag::date_taken, "exif:DateTimeOriginal photoshop:DateCreated xmp:CreateDate", iptc_date,
     "Creation Time"},
    {exif_tag::make, "tiff:Make", 0, ""},
    {exif_tag::model, "tiff:Model", 0, "Source"},
    {exif_tag::lens_model, "exifEX:LensModel aux:Lens", 0, ""},
}};

/// These tags in the photo directory describe the old pixels' storage or position, or are Windows padding.
constexpr std::array stale_photo_tags{37121, 37122, 37396, 40962, 40963, 41492, 42240, 59932, 59933};

/// Converts a date to EXIF's format. It accepts ISO 8601, with or without punctuation, and the email format
/// that PNG recommends. Returns an empty string for anything else.
std::string as_exif_date(std::string_view date) {
    std::tm time{};
    std::istringstream words(std::string(date.substr(date.find(',') + 1)));
    if (words >> std::ws >> std::get_time(&time, "%d %b %Y %H:%M:%S") && time.tm_year != 0)
        return fmt::format("{:%Y:%m:%d %H:%M:%S}", time);
    std::string digits;
    for (const char letter : date) {
        if (letter == '+' || (letter == '-' && digits.size() >= 8)) break;
        if (letter >= '0' && letter <= '9') digits += letter;
    }
    if (digits.size() < 8 || !date.starts_with(digits.substr(0, 4))) return {};
    digits.resize(14, '0');
    return digits.insert(12, ":").insert(10, ":").insert(8, " ").insert(6, ":").insert(4, ":");
}

std::optional<std::array<double, 2>> dots_per_inch(const Calibration& calibration, Size size) {
    const double inch = calibration.unit == "inch" ? 1 : calibration.unit == "cm" ? 2.54 : 0;
    const std::array dpi{inch / calibration.pixel_width * size.width / calibration.size.width,
                         inch / calibration.pixel_height * size.height / calibration.size.height};
    const bool fits = std::ranges::all_of(dpi, [](double dots) { return dots >= 1 && dots < 5e7; });
    return fits ? std::optional(dpi) : std::nullopt;
}

void drop_stale_and_private(Exif& exif, bool keeps_location) {
    std::erase_if(exif.main, [](const auto& field) { return !describes_photograph(field.first); });
    std::erase_if(exif.photo, [](const auto& field) {
        return field.first < exif_tag::exposure_time || std::ranges::count(stale_photo_tags, field.first) > 0;
    });
    if (keeps_location) return;
    exif.gps.clear();
    exif.thumbnail.clear();
    // A maker note or a non-standard tag may contain a preview or a location.
    constexpr std::uint16_t last_standard_tag = 42240;
    exif.photo.erase(exif.photo.upper_bound(last_standard_tag), exif.photo.end());
    for (const std::uint16_t tag : {exif_tag::maker_note, exif_tag::gps_directory, exif_tag::iptc})
        exif.photo.erase(tag);
}

void merge_shared_fields(KeptMetadata& kept, KeptXmp xmp, KeptIptc iptc) {
    if (iptc.values.contains(iptc_date)) iptc.values[iptc_date] += iptc.values[iptc_time];
    for (const SharedField& field : shared_fields) {
        ExifDirectory& home = field.exif < exif_tag::exposure_time ? kept.exif.main : kept.exif.photo;
        Strings sources{exif_text(home, field.exif), exif_text(kept.exif.main, field.exif)};
        for (const std::string_view name : split(field.xmp, " "))
            sources.push_back(xmp.values[std::string(name)]);
        sources.push_back(iptc.values[field.iptc]);
        if (const auto text = kept.text.find(field.png); text != kept.text.end())
            sources.push_back(text->second);
        const auto found = std::ranges::find_if(sources, [](const auto& text) { return !text.empty(); });
        if (found == sources.end()) continue;
        const std::string value =
            field.exif == exif_tag::date_taken ? as_exif_date(*found) : utf8_or_latin1(*found);
        if (value.empty()) continue;
        if (found != sources.begin()) home[field.exif] = ExifField::of_text(value);
        if (*field.png != '\0') kept.text.emplace(field.png, value);
    }
}

}  // namespace

KeptMetadata kept_metadata(const Encoding& encoding, Size size) {
    const Metadata& old = encoding.description.metadata;
    KeptXmp xmp = filter_xmp(old.xmp, encoding.keeps_location);
    KeptIptc iptc = filter_iptc(old.iptc, encoding.keeps_location);
    KeptMetadata kept{parse_exif(old.exif), xmp.packet, iptc.datasets, old.text,
                      dots_per_inch(encoding.description.calibration, size)};
    Exif& exif = kept.exif;
    drop_stale_and_private(exif, encoding.keeps_location);
    merge_shared_fields(kept, std::move(xmp), std::move(iptc));
    if (exif.main.empty() && exif.photo.empty() && exif.gps.empty()) return kept;

    constexpr std::uint16_t is_upright = 1, inches = 2, srgb = 1, uncalibrated = 0xffff;
    exif.main[exif_tag::orientation] = ExifField::of_short(is_upright);
    if (!exif.photo.empty()) exif.photo.emplace(exif_tag::version, ExifField::of_bytes("0232"));
    if (exif.photo.contains(exif_tag::colour_space))
        exif.photo[exif_tag::colour_space] =
            ExifField::of_short(encoding.description.colour.is_srgb() ? srgb : uncalibrated);
    if (kept.dpi) {
        exif.main[exif_tag::x_resolution] = ExifField::of_ratio((*kept.dpi)[0]);
        exif.main[exif_tag::y_resolution] = ExifField::of_ratio((*kept.dpi)[1]);
        exif.main[exif_tag::resolution_unit] = ExifField::of_short(inches);
    }
    return kept;
}

std::string utf8_or_latin1(std::string_view text) {
    std::string widened;
    bool is_utf8 = true;
    int pending_item_name = 0;  // The current character still needs this many continuation bytes.
    for (const char letter : text) {
        const auto byte = static_cast<std::uint8_t>(letter);
        const int leading_ones = std::countl_one(byte);
        is_utf8 = is_utf8 && (leading_ones == 1) == (pending_item_name > 0) && leading_ones <= 4;
        pending_item_name = leading_ones == 1 ? pending_item_name - 1 : std::max(leading_ones - 1, 0);
        if (leading_ones > 0) widened += static_cast<char>(0xc0 | byte >> 6);
        widened += static_cast<char>(leading_ones > 0 ? byte & 0xbf : byte);
    }
    return is_utf8 && pending_item_name == 0 ? std::string(text) : widened;
}

}  // namespace cleave
