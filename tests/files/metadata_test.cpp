#include <cmath>

#include "files/image_files.hpp"
#include "media/colour/conversion.hpp"
#include "media/colour/profile.hpp"
#include "media/metadata/kept_metadata.hpp"
#include "media/metadata/xmp.hpp"
#include "platform/files.hpp"

namespace {

using cleave::ExifField;

cleave::DecodedImage written_and_read(const char* name, const cleave::Image& image,
                                      const cleave::Encoding& encoding) {
    const ScratchFolder folder;
    cleave::write_image(folder / name, image, encoding);
    return cleave::read_still(folder / name);
}

cleave::Exif camera_exif() {
    cleave::Exif exif{std::endian::big};
    exif.main[cleave::exif_tag::artist] = ExifField::of_text("Ann");
    exif.photo[cleave::exif_tag::exposure_time] = ExifField::of_ratio(0.004);
    exif.photo[cleave::exif_tag::maker_note] = {7, "a hidden preview", 600};
    exif.gps[1] = ExifField::of_text("North");
    exif.thumbnail = "a thumbnail";
    return exif;
}

}  // namespace

TEST_CASE("metadata: linear light is sRGB in whole numbers, and stays itself in a TIFF of floats") {
    const cleave::Image light =
        GENERATE(cleave::Image{{2, 1}, 1, 0, {0.2159f, 4}}, cleave::Image{{1, 1}, 4, 0, {0.2159f, 4, 0, 1}});
    cleave::Encoding encoding;
    encoding.description.colour.transfer = cleave::ColourSpace::Transfer::Linear;
    for (const char* name : {"a.png", "a.tif"}) {
        const cleave::DecodedImage decoded = written_and_read(name, light, encoding);
        CHECK(decoded.description.colour.is_srgb());
        CHECK(decoded.image.values[0] == 128 / 255.0f);
    }
    CHECK(written_and_read("a.npy", light, encoding).image.values == light.values);
    encoding.depth = 32;
    const cleave::DecodedImage floats = written_and_read("a.tif", light, encoding);
    CHECK(floats.image.values == light.values);
    CHECK(floats.description.colour == encoding.description.colour);
}

TEST_CASE("metadata: a picture is decoded on its way to Radiance, and a grid is not") {
    CHECK(written_and_read("a.hdr", {{1, 1}, 1, 8, {0.5f}}, {}).image.values[0] ==
          Approx(0.214).margin(0.002));
    CHECK(written_and_read("a.hdr", {{1, 1}, 1, 0, {0.5f}}, {}).image.values[0] == Approx(0.5).margin(0.002));
}

TEST_CASE("metadata: a file gets a profile that suits its channels") {
    const char* name = GENERATE("a.png", "a.jpg", "a.tif");
    const bool is_grey_file = GENERATE(false, true);
    cleave::Encoding encoding;
    encoding.description.colour.profile =
        cleave::profile_for(cleave::space_of(cleave::srgb_chromaticities, 2.0), !is_grey_file);
    const cleave::Image grey{{1, 1}, 1, 8, {0.6f}};
    cleave::DecodedImage decoded =
        written_and_read(name, is_grey_file ? grey : cleave::in_colour(grey), encoding);
    CHECK(notes_of(decoded).empty());
    cleave::convert_colour(decoded.image, decoded.description.colour,
                           {cleave::ColourSpace::Transfer::Linear});
    CHECK(decoded.image.values[0] == Approx(0.36).margin(0.002));
}

TEST_CASE("metadata: a maker note is dropped, or else keeps its place") {
    cleave::Encoding encoding;
    encoding.description.metadata.exif = cleave::exif_block(camera_exif());
    const cleave::Image dot{{1, 1}, 1, 8, {0}};
    const std::string bare = written_and_read("a.jpg", dot, encoding).description.metadata.exif;
    CHECK_THAT(bare, says("Ann") && !says("preview") && !says("thumbnail") && !says("North"));
    encoding.keeps_location = true;
    CHECK(written_and_read("a.jpg", dot, encoding).description.metadata.exif.find("a hidden preview") == 600);
}

TEST_CASE("metadata: EXIF that is too large for a JPEG loses only its largest value") {
    cleave::Exif exif = camera_exif();
    exif.main[cleave::exif_tag::description] = ExifField::of_text(std::string(65'500, 'x'));
    cleave::Encoding encoding;
    encoding.description.metadata.exif = cleave::exif_block(exif);
    CHECK_THAT(written_and_read("a.jpg", {{1, 1}, 1, 8, {0}}, encoding).description.metadata.exif,
               says("Ann") && !says("xxx"));
}

TEST_CASE("metadata: EXIF that is cut or damaged anywhere gives a sound block") {
    const std::string whole = cleave::exif_block(camera_exif());
    for (std::size_t at = 0; at < whole.size(); ++at) {
        for (const std::string& block : {whole.substr(0, at), std::string(whole).replace(at, 1, "\xff")}) {
            cleave::Encoding encoding{.keeps_location = true};
            encoding.description.metadata.exif = block;
            const cleave::Exif kept = cleave::kept_metadata(encoding, {1, 1}).exif;
            const cleave::Exif again = cleave::parse_exif(cleave::exif_block(kept));
            REQUIRE(again.main.size() == kept.main.size());
            REQUIRE(again.photo.size() == kept.photo.size());
        }
    }
}

TEST_CASE("metadata: XMP is judged by its namespaces, whatever their prefixes, and to a limited depth") {
    const auto packet = [](const std::string& properties) {
        return "<rdf:RDF><rdf:Description xmlns:e='http://ns.adobe.com/exif/1.0/' "
               "xmlns:exif='http://example.org/' "
               "e:FNumber='4' e:GPSLatitude='48' exif:Place='home'>" +
               properties + "</rdf:Description></rdf:RDF>";
    };
    CHECK_THAT(cleave::filter_xmp(packet(""), false).packet,
               says("e:FNumber") && !says("GPS") && !says("home"));
    std::string deep;
    for (int i = 0; i < 100'000; ++i) deep += "<e:Flash>";
    CHECK(cleave::filter_xmp(packet(deep), false).packet.empty());
}

TEST_CASE("metadata: a directory suits a BigTIFF too") {
    using namespace std::string_literals;
    const std::string file =
        "II+\0\x08\0\0\0\x10\0\0\0\0\0\0\0"s + cleave::directory_for_tiff(camera_exif().photo, 16, true);
    const cleave::Exif read = cleave::parse_exif(file);
    CHECK(cleave::exif_number(read.main, cleave::exif_tag::exposure_time) == 0.004);
    CHECK(cleave::exif_text(read.main, cleave::exif_tag::maker_note) == "a hidden preview");
}

TEST_CASE("metadata: a JPEG that has lost some of its data says so") {
    const ScratchFolder folder;
    cleave::Image ramp{{64, 64}, 1, 8, Values(4096)};
    for (std::size_t i = 0; i < ramp.values.size(); ++i) ramp.values[i] = static_cast<float>(i % 7) / 7;
    cleave::write_image(folder / "a.jpg", ramp);
    std::string bytes = cleave::read_file(folder / "a.jpg", 1 << 20);
    CHECK(notes_of(decode_bytes(bytes)).empty());
    CHECK_THAT(notes_of(decode_bytes(bytes.erase(bytes.size() - 502, 500))), says("warning: it is damaged"));
}
