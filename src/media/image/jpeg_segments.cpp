#include "media/image/jpeg_segments.hpp"

#include "media/metadata/iptc.hpp"
#include "media/pixels/byte_fields.hpp"

namespace cleave {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view xmp_signature = "http://ns.adobe.com/xap/1.0/\0"sv,
                           icc_signature = "ICC_PROFILE\0"sv, photoshop_signature = "Photoshop 3.0\0"sv;
constexpr std::size_t max_segment_bytes = 65533;

void drop_largest_value(Exif& exif) {
    if (!exif.thumbnail.empty()) return exif.thumbnail.clear();
    ExifDirectory* home = &exif.main;
    std::pair<std::size_t, std::uint16_t> largest;
    for (ExifDirectory* directory : {&exif.main, &exif.photo, &exif.gps}) {
        for (const auto& [tag, field] : *directory) {
            if (field.bytes.size() <= largest.first) continue;
            largest = {field.bytes.size(), tag};
            home = directory;
        }
    }
    home->erase(largest.second);
}

}  // namespace

Attachments jpeg_attachments(const std::vector<JpegSegment>& segments) {
    Attachments found;
    Metadata& metadata = found.metadata;
    std::map<std::uint8_t, std::string_view> profile_parts;
    std::string resources;
    for (const JpegSegment& segment : segments) {
        const auto after = [&](int marker, std::string_view signature) {
            return segment.marker == marker && segment.data.starts_with(signature)
                       ? part_at(segment.data, signature.size())
                       : "";
        };
        if (metadata.exif.empty()) metadata.exif = after(JpegSegment::app1, exif_signature);
        if (metadata.xmp.empty()) metadata.xmp = after(JpegSegment::app1, xmp_signature);
        resources += after(JpegSegment::app13, photoshop_signature);
        // Each part of a profile starts with its own number and the total number of parts.
        if (const std::string_view part = after(JpegSegment::app2, icc_signature); !part.empty())
            profile_parts.emplace(number_at<std::uint8_t>(part, 0), part_at(part, 2));
        if (segment.marker == JpegSegment::comment)
            metadata.text.emplace("Comment", utf8_or_latin1(until_zero(segment.data)));
    }
    for (const auto& part : profile_parts) found.profile += part.second;
    metadata.iptc = photoshop_resource(resources, PhotoshopResource::Iptc);
    return found;
}

std::vector<JpegSegment> jpeg_segments(KeptMetadata metadata) {
    std::vector<JpegSegment> segments;
    const auto add = [&](int marker, std::string_view signature, const std::string& data) {
        if (!data.empty() && signature.size() + data.size() <= max_segment_bytes)
            segments.push_back({marker, std::string(signature) + data});
    };
    while (exif_signature.size() + exif_block(metadata.exif).size() > max_segment_bytes)
        drop_largest_value(metadata.exif);
    add(JpegSegment::app1, exif_signature, exif_block(metadata.exif));
    add(JpegSegment::app1, xmp_signature, metadata.xmp);
    if (!metadata.iptc.empty()) add(JpegSegment::app13, photoshop_signature, photoshop_block(metadata.iptc));
    add(JpegSegment::comment, "", metadata.text["Comment"]);
    return segments;
}

}  // namespace cleave
