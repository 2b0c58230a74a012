#include "media/metadata/exif.hpp"

#include <cmath>

#include "core/strings.hpp"
#include "media/pixels/byte_fields.hpp"

namespace cleave {
namespace {

constexpr std::uint16_t ascii_type = 2, short_type = 3, long_type = 4, ratio_type = 5, bytes_type = 7,
                        signed_ratio_type = 10, utf8_type = 129;
constexpr std::uint16_t compression_tag = 259, thumbnail_start_tag = 513, thumbnail_length_tag = 514,
                        interoperability_tag = 40965;

/// Returns the size of one value of a TIFF field type, or 0 for an unknown type.
std::size_t value_bytes(std::uint16_t type) {
    constexpr std::array<std::size_t, 19> sizes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    return type < sizes.size() ? sizes[type] : 0;
}

/// Converts a field's bytes from `order` to this machine's byte order, or back.
std::string in_order(std::endian order, std::uint16_t tag, const ExifField& field) {
    std::string bytes = field.bytes;
    // Photoshop declares its IPTC data as 32-bit values, although it is plain bytes.
    if (order == std::endian::native || tag == exif_tag::iptc) return bytes;
    constexpr std::string_view utf16_mark{"UNICODE\0", 8};
    const bool is_utf16 = tag == exif_tag::user_comment && bytes.starts_with(utf16_mark);
    const bool is_ratio = field.type == ratio_type || field.type == signed_ratio_type;
    const std::size_t word = is_utf16 ? 2 : is_ratio ? 4 : value_bytes(field.type);
    for (std::size_t at = is_utf16 ? utf16_mark.size() : 0; at + word <= bytes.size(); at += word)
        std::reverse(&bytes[at], &bytes[at] + word);
    return bytes;
}

/// The byte order and field widths of a file's directories. BigTIFF has wider fields.
struct DirectoryFormat {
    std::endian order;
    bool is_big;

    std::size_t offset_bytes() const { return is_big ? 8 : 4; }
    std::size_t count_bytes() const { return is_big ? 8 : 2; }
    std::size_t entry_bytes() const { return 4 + 2 * offset_bytes(); }

    std::size_t offset_at(std::string_view bytes, std::size_t at) const {
        return is_big ? number_at<std::uint64_t>(bytes, at, order)
                      : number_at<std::uint32_t>(bytes, at, order);
    }
};

class DirectoryReader {
public:
    DirectoryReader(const ByteSource& source, DirectoryFormat form) : source_(source), form_(form) {}

    /// Returns the offset of the directory that follows the last one read.
    std::size_t next_offset() const { return next_offset_; }

    ExifDirectory read(std::size_t offset) {
        next_offset_ = 0;
        if (offset == 0) return {};
        const std::string head = take(offset, form_.count_bytes());
        const std::size_t count = std::min<std::size_t>(
            form_.is_big ? form_.offset_at(head, 0) : number_at<std::uint16_t>(head, 0, form_.order), 1024);
        const std::size_t length = count * form_.entry_bytes();
        const std::string entries = take(offset + head.size(), length + form_.offset_bytes());
        next_offset_ = form_.offset_at(entries, length);
        ExifDirectory directory;
        for (std::size_t at = 0; at + form_.entry_bytes() <= entries.size(); at += form_.entry_bytes())
            read_field(part_at(entries, at, form_.entry_bytes()), directory);
        return directory;
    }

    /// Reads the directory that `tag` points to, and removes the tag.
    ExifDirectory follow(ExifDirectory& parent, std::uint16_t tag) {
        const double offset = exif_number(parent, tag);
        parent.erase(tag);
        return read(static_cast<std::size_t>(offset));
    }

    std::string take(std::size_t offset, std::size_t count) {
        if (count > budget_ || offset > std::size_t{1} << 60) return {};
        budget_ -= count;
        return source_(offset, count);
    }

private:
    void read_field(std::string_view entry, ExifDirectory& directory) {
        const auto tag = number_at<std::uint16_t>(entry, 0, form_.order);
        ExifField field{number_at<std::uint16_t>(entry, 2, form_.order)};
        if (field.type == utf8_type) field.type = ascii_type;
        const std::size_t count = form_.offset_at(entry, 4), size = count * value_bytes(field.type);
        if (size == 0 || count > UINT16_MAX) return;
        const std::string_view place = entry.substr(4 + form_.offset_bytes());
        const std::size_t offset = size > place.size() ? form_.offset_at(place, 0) : 0;
        field.bytes = size > place.size() ? take(offset, size) : std::string(place.substr(0, size));
        if (field.bytes.size() != size) return;
        field.bytes = in_order(form_.order, tag, field);
        if (tag == exif_tag::maker_note && offset >= 8 && offset < 1 << 14) field.pinned_at = offset;
        directory.emplace(tag, std::move(field));
    }

    const ByteSource& source_;
    DirectoryFormat form_;
    std::size_t budget_ = 1 << 20, next_offset_ = 0;
};

std::string directory_bytes(const ExifDirectory& directory, std::size_t offset, DirectoryFormat form,
                            std::size_t next_offset = 0) {
    const std::size_t wide = form.offset_bytes();
    const std::size_t values_at = offset + form.count_bytes() + directory.size() * form.entry_bytes() + wide;
    std::string entries = number_bytes(directory.size(), form.count_bytes(), form.order), values;
    for (const auto& [tag, field] : directory) {
        entries += number_bytes(tag, 2, form.order) + number_bytes(field.type, 2, form.order) +
                   number_bytes(field.bytes.size() / value_bytes(field.type), wide, form.order);
        const std::string value = in_order(form.order, tag, field);
        if (value.size() <= wide) {
            entries.append(value).append(wide - value.size(), '\0');
        } else if (field.pinned_at != 0) {
            entries += number_bytes(field.pinned_at, wide, form.order);
        } else {
            entries += number_bytes(values_at + values.size(), wide, form.order);
            values.append(value).append(value.size() % 2, '\0');
        }
    }
    return entries + number_bytes(next_offset, wide, form.order) + values;
}

ExifField long_field(std::size_t number) {
    return {long_type, number_bytes(number, 4, std::endian::native)};
}

}  // namespace

ExifField ExifField::of_text(std::string_view text) {
    return {ascii_type, std::string(text) + '\0'};
}

ExifField ExifField::of_bytes(std::string_view raw) {
    return {bytes_type, std::string(raw)};
}

ExifField ExifField::of_short(std::uint16_t number) {
    return {short_type, number_bytes(number, 2, std::endian::native)};
}

ExifField ExifField::of_ratio(double number) {
    const int under = number == std::round(number) || number > 1e6 ? 1 : 1000;
    return {ratio_type, long_field(std::llround(number * under)).bytes + long_field(under).bytes};
}

std::string exif_text(const ExifDirectory& directory, std::uint16_t tag) {
    const auto found = directory.find(tag);
    if (found == directory.end() || value_bytes(found->second.type) != 1) return {};
    return std::string(trimmed(until_zero(found->second.bytes)));
}

double exif_number(const ExifDirectory& directory, std::uint16_t tag) {
    const auto found = directory.find(tag);
    if (found == directory.end()) return 0;
    const ExifField& field = found->second;
    constexpr std::endian order = std::endian::native;
    const double first = number_at<std::uint32_t>(field.bytes, 0, order),
                 second = number_at<std::uint32_t>(field.bytes, 4, order);
    if (field.type == ratio_type) return second > 0 ? first / second : 0;
    switch (value_bytes(field.type)) {
        case 2: return number_at<std::uint16_t>(field.bytes, 0, order);
        case 4: return first;
        case 8: return static_cast<double>(number_at<std::uint64_t>(field.bytes, 0, order) % (1ULL << 53));
        default: return 0;
    }
}

bool describes_photograph(std::uint16_t tag) {
    using namespace exif_tag;
    // Some programs put the exposure, the dates or the lens in the main directory too.
    constexpr std::array<std::pair<int, int>, 10> spans{
        {{document_name, model},
         {date_changed, date_changed},
         {artist, artist},
         {18246, 18249},  // Rating
         {copyright, 33437},
         {34855, 34855},  // ISO speed
         {date_taken, 37386},
         {user_comment, user_comment},
         {40091, 40095},    // Windows title, author and keywords
         {42032, 42037}}};  // Owner, camera body and lens
    return std::ranges::any_of(spans, [&](auto span) { return tag >= span.first && tag <= span.second; });
}

Exif parse_exif(const ByteSource& read) {
    const std::string header = read(0, 16);
    if (!header.starts_with("II") && !header.starts_with("MM")) return {};
    Exif exif{header[0] == 'I' ? std::endian::little : std::endian::big};
    const DirectoryFormat form{exif.order, number_at<std::uint16_t>(header, 2, exif.order) == 43};
    DirectoryReader reader(read, form);
    exif.main = reader.read(form.offset_at(header, form.offset_bytes()));
    const std::size_t second_offset = reader.next_offset();
    exif.photo = reader.follow(exif.main, exif_tag::photo_directory);
    exif.gps = reader.follow(exif.main, exif_tag::gps_directory);
    exif.interoperability = reader.follow(exif.photo, interoperability_tag);
    const ExifDirectory second = reader.read(second_offset);
    exif.thumbnail = reader.take(static_cast<std::size_t>(exif_number(second, thumbnail_start_tag)),
                                 static_cast<std::size_t>(exif_number(second, thumbnail_length_tag)));
    exif.thumbnail_orientation =
        static_cast<std::uint16_t>(std::clamp(exif_number(exif.main, exif_tag::orientation), 1.0, 8.0));
    return exif;
}

Exif parse_exif(std::string_view block) {
    if (block.starts_with(exif_signature)) block.remove_prefix(exif_signature.size());
    return parse_exif(
        [&](std::size_t at, std::size_t count) { return std::string(part_at(block, at, count)); });
}

std::string exif_block(const Exif& exif) {
    if (exif.main.empty() && exif.photo.empty() && exif.gps.empty()) return {};
    const DirectoryFormat form{exif.order, false};
    std::string block(8, '\0');
    if (const auto note = exif.photo.find(exif_tag::maker_note);
        note != exif.photo.end() && note->second.pinned_at != 0) {
        block.resize(note->second.pinned_at);
        block += in_order(exif.order, note->first, note->second);
        block.append(block.size() % 2, '\0');
    }
    const auto append = [&](const ExifDirectory& directory) {
        const std::size_t offset = block.size();
        block += directory_bytes(directory, offset, form);
        return offset;
    };
    // Readers expect the main directory first, so it is written with placeholder offsets and then
    // overwritten.
    ExifDirectory main = exif.main;
    if (!exif.photo.empty()) main[exif_tag::photo_directory] = long_field(0);
    if (!exif.gps.empty()) main[exif_tag::gps_directory] = long_field(0);
    const std::size_t main_offset = append(main);
    if (!exif.photo.empty()) main[exif_tag::photo_directory] = long_field(append(exif.photo));
    if (!exif.gps.empty()) main[exif_tag::gps_directory] = long_field(append(exif.gps));
    std::size_t second_offset = 0;
    if (!exif.thumbnail.empty()) {
        constexpr std::uint16_t jpeg_compression = 6;
        const std::size_t start = block.size();
        block.append(exif.thumbnail).append(exif.thumbnail.size() % 2, '\0');
        second_offset = append({{compression_tag, ExifField::of_short(jpeg_compression)},
                                {exif_tag::orientation, ExifField::of_short(exif.thumbnail_orientation)},
                                {thumbnail_start_tag, long_field(start)},
                                {thumbnail_length_tag, long_field(exif.thumbnail.size())}});
    }
    const std::string finished = directory_bytes(main, main_offset, form, second_offset);
    block.replace(main_offset, finished.size(), finished);
    return block.replace(0, 8,
                         (exif.order == std::endian::little ? "II" : "MM") + number_bytes(42, 2, exif.order) +
                             number_bytes(main_offset, 4, exif.order));
}

std::string directory_for_tiff(ExifDirectory directory, std::size_t offset, bool is_big_tiff) {
    for (auto& entry : directory) entry.second.pinned_at = 0;
    return directory_bytes(directory, offset, {std::endian::native, is_big_tiff});
}

}  // namespace cleave
