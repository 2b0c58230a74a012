#include "media/image/heif.hpp"

#include <libheif/heif.h>

#include <memory>

#include "core/strings.hpp"
#include "media/colour/profile.hpp"
#include "media/decoding.hpp"
#include "media/metadata/attachments.hpp"
#include "media/pixels/alpha.hpp"

namespace cleave {
namespace {

using HeifHandle = std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)>;
using HeifImage = std::unique_ptr<heif_image, decltype(&heif_image_release)>;
using HeifTags = std::unique_ptr<heif_color_profile_nclx, decltype(&heif_nclx_color_profile_free)>;

/// The file's first box lists the standards that it follows, as four-letter "brands".
bool has_brand(std::string_view head, std::string_view brands) {
    if (head.size() < 12 || head.substr(4, 4) != "ftyp") return false;
    const std::string_view box = head.substr(0, load<std::uint32_t>(head.data(), std::endian::big));
    for (std::size_t at = 8; at + 4 <= box.size(); at += 4)
        if (is_in_word_list(box.substr(at, 4), brands)) return true;
    return false;
}

const char* heif_name(std::string_view head) {
    return has_brand(head, "avif avis") ? "AVIF" : has_brand(head, "heic heix hevc hevx") ? "HEIC" : "HEIF";
}

void require_heif(const heif_error& error, std::string_view bytes) {
    if (error.code == heif_error_Ok) return;
    const std::string_view cause = trimmed(error.message);
    if (error.subcode == heif_suberror_Unsupported_codec || error.code == heif_error_Plugin_loading_error) {
        throw Error(
            "libheif has no decoder for this {} ({}); on Debian or Ubuntu, install libheif-plugin-libde265 "
            "and libheif-plugin-dav1d",
            heif_name(bytes), cause);
    }
    if (error.subcode == heif_suberror_Security_limit_exceeded) throw Error("it is over a limit ({})", cause);
    throw Error("it is truncated, damaged, or an unsupported kind of {} ({})", heif_name(bytes), cause);
}

/// Decodes to separate planes: grey or red, green and blue, and possibly alpha.
HeifImage decode_planes(const HeifHandle& handle, std::string_view bytes) {
    // By default, libheif 1.15 decodes to grey or RGB. Later versions decode to YCbCr, but can say beforehand
    // whether the picture is grey.
    heif_colorspace space = heif_colorspace_undefined;
    heif_chroma chroma = heif_chroma_undefined;
#if LIBHEIF_HAVE_VERSION(1, 17, 0)
    require_heif(heif_image_handle_get_preferred_decoding_colorspace(handle.get(), &space, &chroma), bytes);
    const bool is_grey = chroma == heif_chroma_monochrome;
    space = is_grey ? heif_colorspace_undefined : heif_colorspace_RGB;
    chroma = is_grey ? heif_chroma_undefined : heif_chroma_444;
#endif
    const auto decode = [&](heif_colorspace to_space, heif_chroma to_chroma) {
        heif_image* image = nullptr;
        require_heif(heif_decode_image(handle.get(), &image, to_space, to_chroma, nullptr), bytes);
        return HeifImage(image, heif_image_release);
    };
    HeifImage image = decode(space, chroma);
    if (heif_image_has_channel(image.get(), heif_channel_Cb) != 0)
        image = decode(heif_colorspace_RGB, heif_chroma_444);
    return image;
}

/// libheif expands limited (video) range for colour pictures, but not for grey ones.
bool has_video_range(const HeifImage& planes) {
    heif_color_profile_nclx* found = nullptr;
    heif_image_get_nclx_color_profile(planes.get(), &found);
    const HeifTags tags(found, heif_nclx_color_profile_free);
    return tags && tags->full_range_flag == 0;
}

void copy_plane(const HeifImage& planes, heif_channel plane, Image& image, int channel) {
    int stride = 0;
    const std::uint8_t* rows = heif_image_get_plane_readonly(planes.get(), plane, &stride);
    const Size size{heif_image_get_width(planes.get(), plane), heif_image_get_height(planes.get(), plane)};
    const int bits = heif_image_get_bits_per_pixel_range(planes.get(), plane);
    if (rows == nullptr || size != image.size || bits < 8 || bits > 16)
        throw Error("its channels are of a kind that cleave does not read");
    if (bits > 8) image.depth = 16;
    const bool is_narrow = plane == heif_channel_Y && has_video_range(planes);
    const int black = is_narrow ? 16 << (bits - 8) : 0,
              span = is_narrow ? 219 << (bits - 8) : (1 << bits) - 1;
    std::size_t to = channel;
    for (std::ptrdiff_t y = 0; y < size.height; ++y) {
        const auto* row = reinterpret_cast<const char*>(rows + y * stride);
        for (std::size_t x = 0; x < static_cast<std::size_t>(size.width); ++x, to += image.channels) {
            const int level = bits > 8 ? load<std::uint16_t>(row + 2 * x, std::endian::native)
                                       : static_cast<std::uint8_t>(row[x]);
            image.values[to] =
                static_cast<float>(std::clamp(level - black, 0, span)) / static_cast<float>(span);
        }
    }
}

Image image_of_planes(const HeifImage& planes, bool is_grey) {
    const bool has_alpha = heif_image_has_channel(planes.get(), heif_channel_Alpha) != 0;
    const heif_channel first = is_grey ? heif_channel_Y : heif_channel_R;
    Image image{
        checked_size(heif_image_get_width(planes.get(), first), heif_image_get_height(planes.get(), first)),
        is_grey && !has_alpha ? 1 : 4, 8};
    image.values.assign(image.size.area() * image.channels, 1);
    constexpr std::array colours{heif_channel_R, heif_channel_G, heif_channel_B};
    for (int c = 0; c < std::min(image.channels, 3); ++c)
        copy_plane(planes, is_grey ? first : colours.at(c), image, c);
    if (has_alpha) copy_plane(planes, heif_channel_Alpha, image, 3);
    return image;
}

/// Returns the colour space that the nclx tags name. Television's transfer curves are treated as sRGB's.
ColourSpace space_of_tags(const heif_color_profile_nclx& tags) {
    using enum ColourSpace::Transfer;
    ColourSpace space;
    std::optional<double> gamma;
    switch (tags.transfer_characteristics) {
        case heif_transfer_characteristic_ITU_R_BT_2100_0_PQ: space.transfer = Pq; break;
        case heif_transfer_characteristic_ITU_R_BT_2100_0_HLG: space.transfer = Hlg; break;
        case heif_transfer_characteristic_ITU_R_BT_470_6_System_M: gamma = 2.2; break;
        case heif_transfer_characteristic_ITU_R_BT_470_6_System_B_G: gamma = 2.8; break;
        case heif_transfer_characteristic_linear: gamma = 1; break;
        default: break;
    }
    if (tags.color_primaries == heif_color_primaries_SMPTE_EG_432_1)
        space.primaries = ColourSpace::Primaries::P3;
    if (tags.color_primaries == heif_color_primaries_ITU_R_BT_2020_2_and_2100_0)
        space.primaries = ColourSpace::Primaries::Bt2020;
    const bool is_unstated = tags.color_primaries == heif_color_primaries_unspecified;
    const bool is_named = is_unstated || tags.color_primaries == heif_color_primaries_ITU_R_BT_709_5 ||
                          space.primaries != ColourSpace::Primaries::Bt709;
    if (space.transfer != Srgb || (is_named && !gamma)) return space;
    const Chromaticities stated{tags.color_primary_white_x, tags.color_primary_white_y,
                                tags.color_primary_red_x,   tags.color_primary_red_y,
                                tags.color_primary_green_x, tags.color_primary_green_y,
                                tags.color_primary_blue_x,  tags.color_primary_blue_y};
    return space_of(is_unstated ? srgb_chromaticities : stated, gamma);
}

/// A profile overrides the tags, unless they name HLG or PQ, which a profile cannot express.
void take_heif_colour(const HeifHandle& handle, Attachments& attachments) {
    heif_color_profile_nclx* found = nullptr;
    heif_image_handle_get_nclx_color_profile(handle.get(), &found);
    const HeifTags tags(found, heif_nclx_color_profile_free);
    if (tags) attachments.space = space_of_tags(*tags);
    if (attachments.space.transfer != ColourSpace::Transfer::Srgb) return;
    std::string& profile = attachments.profile;
    profile.resize(heif_image_handle_get_raw_color_profile_size(handle.get()));
    if (profile.empty()) return;
    heif_image_handle_get_raw_color_profile(handle.get(), profile.data());
    // Encoders convert between grey and colour without updating the profile, so the profile's own type is
    // used.
    attachments.is_grey = profile.find("GRAY") == 16;
}

void take_heif_metadata(const HeifHandle& handle, Metadata& metadata) {
    std::vector<heif_item_id> blocks(heif_image_handle_get_number_of_metadata_blocks(handle.get(), nullptr));
    heif_image_handle_get_list_of_metadata_block_IDs(handle.get(), nullptr, blocks.data(),
                                                     static_cast<int>(blocks.size()));
    for (const heif_item_id block : blocks) {
        std::string data(heif_image_handle_get_metadata_size(handle.get(), block), '\0');
        if (data.size() < 4) continue;
        heif_image_handle_get_metadata(handle.get(), block, data.data());
        const std::string_view type = heif_image_handle_get_metadata_type(handle.get(), block);
        const std::string_view content = heif_image_handle_get_metadata_content_type(handle.get(), block);
        if (content == "application/rdf+xml") metadata.xmp = data;
        // The block starts with the offset of the TIFF header.
        const std::size_t start = std::size_t{4} + load<std::uint32_t>(data.data(), std::endian::big);
        if (type == "Exif" && start < data.size()) metadata.exif = data.substr(start);
    }
}

}  // namespace

bool is_heif(std::string_view head) {
    return has_brand(head, "heic heix heim heis avif avis mif1 mif2 msf1");
}

bool is_heif_animation(std::string_view head) {
    const std::string_view main_brand = head.substr(0, 12);
    if (!is_heif(head) || !has_brand(main_brand, "avis msf1 hevc hevx")) return false;
    if (head.find(std::string_view("hdlr\0\0\0\0\0\0\0\0auxv", 16)) != std::string_view::npos)
        throw Error("it is an animated {} with transparency; save its frames as PNG files", heif_name(head));
    return true;
}

DecodedImage decode_heif(std::string_view bytes) {
    const std::unique_ptr<heif_context, decltype(&heif_context_free)> context(heif_context_alloc(),
                                                                              heif_context_free);
    require_heif(
        heif_context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(), nullptr),
        bytes);
    heif_image_handle* primary = nullptr;
    require_heif(heif_context_get_primary_image_handle(context.get(), &primary), bytes);
    const HeifHandle handle(primary, heif_image_handle_release);
    checked_size(heif_image_handle_get_width(primary), heif_image_handle_get_height(primary));

    // libheif rotates the picture as its boxes specify. The EXIF orientation only repeats that rotation.
    const HeifImage planes = decode_planes(handle, bytes);
    const bool is_grey = heif_image_has_channel(planes.get(), heif_channel_Y) != 0;
    DecodedImage decoded{image_of_planes(planes, is_grey)};
    if (decoded.image.channels == 4 && heif_image_handle_is_premultiplied_alpha(primary) != 0) {
        divide_by_alpha(decoded.image);
        for (float& value : decoded.image.values) value = std::min(value, 1.0f);
    }
    Attachments attachments{.is_upright = true};
    take_heif_colour(handle, attachments);
    take_heif_metadata(handle, attachments.metadata);
    attach(decoded, std::move(attachments));
    if (const int count = heif_context_get_number_of_top_level_images(context.get()); count > 1)
        decoded.note(fmt::format("took the main one of its {} pictures", count));
    return decoded;
}

}  // namespace cleave
