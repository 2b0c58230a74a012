#include <libheif/heif.h>

#include <memory>

#include "files/image_files.hpp"
#include "media/colour/profile.hpp"

using namespace cleave;
using namespace std::string_literals;

namespace {

struct HeifExtras {
    heif_orientation orientation = heif_orientation_normal;
    heif_color_primaries primaries = heif_color_primaries_ITU_R_BT_709_5;
    heif_transfer_characteristics transfer = heif_transfer_characteristic_IEC_61966_2_1;
    std::string profile, exif;
    bool is_premultiplied = false;
};

template <typename Object, typename Release>
auto owned(Object* object, Release release) {
    return std::unique_ptr<Object, Release>(object, release);
}

/// Writes an AVIF with libheif and reads it back. It has 96x64 pixels with an alpha of 200, which are black
/// except for a square of 100 at the top left.
DecodedImage avif_with(const HeifExtras& extras) {
    heif_image* image = nullptr;
    heif_image_create(96, 64, heif_colorspace_RGB, heif_chroma_interleaved_RGBA, &image);
    const auto image_owner = owned(image, heif_image_release);
    heif_image_add_plane(image, heif_channel_interleaved, 96, 64, 8);
    int stride = 0;
    std::uint8_t* rows = heif_image_get_plane(image, heif_channel_interleaved, &stride);
    for (int y = 0; y < 64; ++y)
        for (int i = 0; i < 4 * 96; ++i)
            rows[y * stride + i] = i % 4 == 3 ? 200 : y < 32 && i < 4 * 32 ? 100 : 0;
    heif_image_set_premultiplied_alpha(image, extras.is_premultiplied ? 1 : 0);
    if (!extras.profile.empty())
        heif_image_set_raw_color_profile(image, "prof", extras.profile.data(), extras.profile.size());

    const auto tags = owned(heif_nclx_color_profile_alloc(), heif_nclx_color_profile_free);
    tags->color_primaries = extras.primaries;
    tags->transfer_characteristics = extras.transfer;
    heif_image_set_nclx_color_profile(image, tags.get());
    const auto options = owned(heif_encoding_options_alloc(), heif_encoding_options_free);
    options->image_orientation = extras.orientation;
    options->output_nclx_profile = tags.get();
    options->macOS_compatibility_workaround_no_nclx_profile = 0;

    const auto context = owned(heif_context_alloc(), heif_context_free);
    heif_encoder* encoder = nullptr;
    REQUIRE(heif_context_get_encoder_for_format(context.get(), heif_compression_AV1, &encoder).code ==
            heif_error_Ok);
    const auto encoder_owner = owned(encoder, heif_encoder_release);
    heif_encoder_set_lossy_quality(encoder, 90);
    heif_image_handle* handle = nullptr;
    REQUIRE(heif_context_encode_image(context.get(), image, encoder, options.get(), &handle).code ==
            heif_error_Ok);
    const auto handle_owner = owned(handle, heif_image_handle_release);
    if (!extras.exif.empty())
        heif_context_add_exif_metadata(context.get(), handle, extras.exif.data(),
                                       static_cast<int>(extras.exif.size()));
    const ScratchFolder folder;
    heif_context_write_to_file(context.get(), (folder / "a").string().c_str());
    return read_still(folder / "a");
}

}  // namespace

TEST_CASE("an AVIF is turned upright once, though its EXIF data repeats the turn") {
    const std::string exif = "II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0\6\0\0\0\0\0\0\0"s;
    const DecodedImage decoded =
        avif_with({.orientation = heif_orientation_rotate_90_cw, .exif = "Exif\0\0"s + exif});
    REQUIRE(decoded.image.size == Size{64, 96});
    CHECK(decoded.image.at(56, 8) * 255 == Approx(100).margin(3));
    CHECK(decoded.image.at(8, 8) * 255 == Approx(0).margin(3));
    CHECK(decoded.description.metadata.exif == exif);
}

TEST_CASE("an AVIF's alpha is made straight") {
    const Image image = avif_with({.is_premultiplied = true}).image;
    CHECK(image.at(8, 8) == Approx(0.5).margin(0.02));
    CHECK(image.at(8, 8, 3) * 255 == Approx(200).margin(2));
}

TEST_CASE("an AVIF's tags or profile say what its colours are") {
    using Transfer = ColourSpace::Transfer;
    using Primaries = ColourSpace::Primaries;
    const auto space_with = [](const HeifExtras& extras) { return avif_with(extras).description.colour; };
    CHECK(space_with({}).is_srgb());
    CHECK(space_with({.primaries = heif_color_primaries_SMPTE_EG_432_1}) ==
          ColourSpace{Transfer::Srgb, Primaries::P3});
    CHECK(space_with({.primaries = heif_color_primaries_ITU_R_BT_2020_2_and_2100_0,
                      .transfer = heif_transfer_characteristic_ITU_R_BT_2100_0_HLG}) ==
          ColourSpace{Transfer::Hlg, Primaries::Bt2020});
    CHECK(is_linear_light(space_with({.transfer = heif_transfer_characteristic_linear})));
    const std::string profile = profile_for({Transfer::Srgb, Primaries::P3}, false);
    CHECK(space_with({.profile = profile}).profile == profile);
}
