#include "media/image/png_chunks.hpp"

#include <zlib.h>

#include <charconv>
#include <cmath>
#include <set>

#include "core/strings.hpp"
#include "media/colour/profile.hpp"
#include "media/metadata/iptc.hpp"
#include "media/pixels/byte_fields.hpp"

namespace cleave {
namespace {

constexpr std::string_view png_xmp_keyword = "XML:com.adobe.xmp";

/// Decompresses zlib data. Returns an empty string if the data is damaged or would exceed the limit.
std::string inflated(std::string_view data) {
    constexpr uLongf limit = 16 << 20;
    for (uLongf capacity = 1 << 16; capacity <= limit; capacity *= 4) {
        std::string bytes(capacity, '\0');
        uLongf size = capacity;
        const int status =
            uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size,
                       reinterpret_cast<const Bytef*>(data.data()), static_cast<uLong>(data.size()));
        if (status == Z_OK) return bytes.substr(0, size);
        if (status != Z_BUF_ERROR) break;
    }
    return {};
}

std::string deflated(std::string_view data) {
    uLongf size = compressBound(static_cast<uLong>(data.size()));
    std::string bytes(size, '\0');
    if (compress(reinterpret_cast<Bytef*>(bytes.data()), &size, reinterpret_cast<const Bytef*>(data.data()),
                 static_cast<uLong>(data.size())) != Z_OK)
        throw std::bad_alloc();
    return bytes.substr(0, size);
}

std::string_view after_zero(std::string_view data) {
    return part_at(data, until_zero(data).size() + 1);
}

std::string chunk_text(std::string_view name, std::string_view data) {
    const std::string_view rest = after_zero(data);
    if (name == "tEXt") return std::string(rest);
    if (name == "zTXt") return inflated(part_at(rest, 1));
    // Skips the language and the translated keyword.
    const std::string_view text = after_zero(after_zero(part_at(rest, 2)));
    return rest.starts_with('\1') ? inflated(text) : std::string(text);
}

/// Decodes a metadata block that ImageMagick, GIMP or darktable stored as text. The text has a line for the
/// kind, a line for the length, and then hex digits.
std::string raw_profile(std::string_view text) {
    const auto lines = split(text, "\n");
    std::string bytes;
    for (std::size_t line = 2; line < lines.size(); ++line) {
        for (std::string_view hex = lines[line]; hex.size() >= 2; hex.remove_prefix(2)) {
            std::uint8_t byte = 0;
            std::from_chars(hex.data(), hex.data() + 2, byte, 16);
            bytes += static_cast<char>(byte);
        }
    }
    return bytes;
}

void take_png_text(std::string_view name, std::string_view data, Metadata& metadata) {
    const std::string keyword = lower_case(until_zero(data));
    const auto raw = [&] { return raw_profile(chunk_text(name, data)); };
    if (keyword == lower_case(png_xmp_keyword)) metadata.xmp = chunk_text(name, data);
    if (keyword == "raw profile type xmp") metadata.xmp = raw();
    if ((keyword == "raw profile type exif" || keyword == "raw profile type app1") && metadata.exif.empty())
        metadata.exif = raw();
    if (keyword == "raw profile type iptc") {
        const std::string block = raw();
        metadata.iptc =
            block.starts_with("8BIM") ? photoshop_resource(block, PhotoshopResource::Iptc) : block;
    }
    for (const char* standard : {"Title", "Author", "Description", "Copyright", "Creation Time", "Disclaimer",
                                 "Warning", "Source", "Comment"})
        if (keyword == lower_case(standard))
            metadata.text[standard] = utf8_or_latin1(until_zero(chunk_text(name, data)));
}

/// Returns the space that a cICP chunk names with ITU-T H.273 codes, or nothing if cleave does not know it.
std::optional<ColourSpace> space_of_cicp(std::string_view data) {
    using Primaries = ColourSpace::Primaries;
    using Transfer = ColourSpace::Transfer;
    const std::map<int, Primaries> primaries{
        {1, Primaries::Bt709}, {9, Primaries::Bt2020}, {12, Primaries::P3}};
    const std::map<int, Transfer> transfers{{1, Transfer::Srgb},  {6, Transfer::Srgb},  {8, Transfer::Linear},
                                            {13, Transfer::Srgb}, {14, Transfer::Srgb}, {15, Transfer::Srgb},
                                            {16, Transfer::Pq},   {18, Transfer::Hlg}};
    const auto gamut = primaries.find(number_at<std::uint8_t>(data, 0));
    const auto curve = transfers.find(number_at<std::uint8_t>(data, 1));
    if (gamut == primaries.end() || curve == transfers.end()) return std::nullopt;
    ColourSpace space{curve->second, gamut->second};
    // Describing linear integers with a profile makes writers copy them instead of encoding them as sRGB.
    if (space.transfer == Transfer::Linear) return ColourSpace{.profile = profile_for(space, false)};
    return space;
}

ColourSpace space_of_gamma(std::string_view gama, std::string_view chrm) {
    constexpr double unit = 100'000;
    Chromaticities points = srgb_chromaticities;
    for (std::size_t i = 0; i < points.size() && !chrm.empty(); ++i)
        points[i] = number_at<std::uint32_t>(chrm, 4 * i) / unit;
    // Most programs write a gamma of 2.2 to mean sRGB.
    const auto stored = number_at<std::uint32_t>(gama, 0);
    const auto gamma =
        stored == 0 || std::abs(unit / stored - 2.2) < 0.03 ? std::nullopt : std::optional(unit / stored);
    const auto is_near = [](double a, double b) { return std::abs(a - b) < 1e-3; };
    return !gamma && std::ranges::equal(points, srgb_chromaticities, is_near) ? ColourSpace{}
                                                                              : space_of(points, gamma);
}

}  // namespace

Attachments png_attachments(std::string_view file) {
    Attachments found;
    std::map<std::string_view, std::string_view> chunks;
    // Each keyword is read only once, so that a small file cannot take long to decompress.
    std::set<std::string> keywords;
    for (std::size_t at = 8; at + 12 <= file.size() && !chunks.contains("IEND");) {
        const std::string_view name = file.substr(at + 4, 4),
                               data = file.substr(at + 8, number_at<std::uint32_t>(file, at));
        chunks.emplace(name, data);
        if (is_in_word_list(name, "tEXt zTXt iTXt") && keywords.insert(lower_case(until_zero(data))).second)
            take_png_text(name, data, found.metadata);
        at += 12 + data.size();
    }
    constexpr int colour_flag = 2, metres = 1;
    found.is_grey = (number_at<std::uint8_t>(chunks["IHDR"], 9) & colour_flag) == 0;
    if (chunks.contains("eXIf")) found.metadata.exif = chunks["eXIf"];
    if (const std::string_view density = chunks["pHYs"]; number_at<std::uint8_t>(density, 8) == metres)
        found.take_dots_per_metre(number_at<std::uint32_t>(density, 0), number_at<std::uint32_t>(density, 4));

    if (const auto space = space_of_cicp(chunks["cICP"])) {
        found.space = *space;
    } else if (chunks.contains("iCCP")) {
        found.profile = inflated(part_at(after_zero(chunks["iCCP"]), 1));
        if (found.profile.empty())
            found.profile = chunks["iCCP"];  // apply_profile will report it as damaged.
    } else if (!chunks.contains("sRGB")) {
        found.space = space_of_gamma(chunks["gAMA"], chunks["cHRM"]);
    }
    return found;
}

std::vector<PngChunk> png_chunks(const KeptMetadata& metadata, std::string_view profile) {
    std::vector<PngChunk> chunks;
    const auto add_text = [&](std::string_view keyword, const std::string& text) {
        // More programs read tEXt, but only iTXt holds UTF-8.
        const bool is_plain =
            keyword != png_xmp_keyword && std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
        if (!text.empty())
            chunks.push_back({is_plain ? "tEXt" : "iTXt",
                              std::string(keyword).append(is_plain ? 1 : 5, '\0').append(text)});
    };
    if (!profile.empty())
        chunks.push_back({"iCCP", std::string("ICC profile").append(2, '\0') + deflated(profile)});
    if (metadata.dpi) {
        const auto per_metre = [&](std::size_t axis) {
            return number_bytes(std::llround((*metadata.dpi)[axis] / 0.0254), 4);
        };
        chunks.push_back({"pHYs", per_metre(0) + per_metre(1) + '\1'});
    }
    if (std::string exif = exif_block(metadata.exif); !exif.empty())
        chunks.push_back({"eXIf", std::move(exif)});
    for (const auto& [keyword, text] : metadata.text) add_text(keyword, text);
    add_text(png_xmp_keyword, metadata.xmp);
    return chunks;
}

}  // namespace cleave
