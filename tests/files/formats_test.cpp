#include <cmath>

#include "files/image_files.hpp"
#include "media/colour/conversion.hpp"
#include "media/image/pfm.hpp"

using namespace cleave;
using namespace std::string_literals;

TEST_CASE("a PFM is linear light, bottom row first, in either byte order") {
    // These are 0.75 and 8.
    const std::string little = "\0\0\x40\x3f\0\0\0\x41"s, big = "\x3f\x40\0\0\x41\0\0\0"s;
    for (const std::string& bytes :
         {"Pf\n1 2\n-1.0\n" + little, "Pf\n1\n2\n1\n" + big, "Pf\r\n1 2\r\n-1\r\n" + little}) {
        const DecodedImage decoded = decode_bytes(bytes);
        CHECK(as_text(decoded.image) == "8/0.75");
        CHECK(decoded.description.colour.transfer == ColourSpace::Transfer::Linear);
        CHECK(decoded.image.depth == 0);
    }
    CHECK(as_text(read_bytes("PF\n2 1\n1\n" + big + big + big)) == "0.75 8 0.75 1 8 0.75 8 1");
    CHECK_THROWS_WITH(read_bytes("PF\n2 1\n1\n" + big), says("truncated by at least 16 bytes"));
    CHECK_THROWS_WITH(read_bytes("PF\n2 1\n0\n" + big), says("has no scale"));
    CHECK_THROWS_WITH(read_bytes("PF\n99999 99999\n-1\n"), says("over the limit"));
}

TEST_CASE("a PFM shows transparency over black, and keeps gaps") {
    CHECK(as_text(read_bytes(encode_pfm({{1, 2}, 4, 0, {-8, 2, 4, 0.5f, 9, 9, 9, 0}}))) ==
          "-4 1 2 1/0 0 0 1");
    CHECK(as_text(read_bytes(encode_pfm({{2, 1}, 1, 0, {NAN, INFINITY}}))) == "nan inf");
}

TEST_CASE("a Radiance file may run in any of eight directions") {
    const auto [order, expected] = GENERATE(table<std::string, std::string>({
        {"-Y 2 +X 3", "1 2 3/4 5 6"},
        {"-Y 2 -X 3", "3 2 1/6 5 4"},
        {"+Y 2 +X 3", "4 5 6/1 2 3"},
        {"+Y 2 -X 3", "6 5 4/3 2 1"},
        {"+X 2 -Y 3", "1 4/2 5/3 6"},
        {"+X 2 +Y 3", "3 6/2 5/1 4"},
        {"-X 2 -Y 3", "4 1/5 2/6 3"},
        {"-X 2 +Y 3", "6 3/5 2/4 1"},
    }));
    std::string bytes = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n" + order + '\n';
    for (char red = 1; red <= 6; ++red) bytes += red + "\0\0\x88"s;
    CHECK(as_text(decode_bytes(bytes, {.channel = "red"}).image) == expected);
}

TEST_CASE("a Radiance file may have old runs, other primaries, or XYZ") {
    const std::string runs = "#?pfilt\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 4\n\7\0\0\x88\1\1\1"s;
    CHECK(as_text(decode_bytes(runs + '\3', {.channel = "red"}).image) == "7 7 7 7");
    CHECK_THROWS_WITH(read_bytes(runs + '\4'), says("does not fit its row"));

    const std::string pixel = "\n\n-Y 1 +X 1\n\x80\x80\x80\x82";
    CHECK(decode_bytes("#?RADIANCE\nPRIMARIES= .708 .292 .17 .797 .131 .046 .3127 .329" + pixel)
              .description.colour ==
          ColourSpace{ColourSpace::Transfer::Linear, ColourSpace::Primaries::Bt2020});
    DecodedImage white = decode_bytes("#?RADIANCE\nFORMAT=32-bit_rle_xyze" + pixel);
    convert_colour(white.image, white.description.colour, {ColourSpace::Transfer::Linear});
    for (int c = 0; c < 3; ++c) CHECK(white.image.values[c] == Approx(2).margin(0.01));
}

TEST_CASE("the whole Netpbm family is read") {
    const auto [bytes, expected] = GENERATE(table<std::string, std::string>({
        {"P1\n# a comment\n3 2\n010\n1 1 0", "1 0 1/0 0 1"},
        {"P4 3 2\n\x40\xc0", "1 0 1/0 0 1"},
        {"P2\r\n2 1\r\n1000\r\n250 1000\r\n", "0.25 1"},
        {"P3\n1\n1\n4\n1\n2\n3", "0.25 0.5 0.75 1"},
        {"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 4\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n\1\2",
         "0.25 0.25 0.25 0.5"},
    }));
    CHECK(as_text(read_bytes(bytes)) == expected);
    CHECK_THROWS_WITH(read_bytes("P2\n2 2\n9\n1 2 3\n"), says("truncated"));
}

TEST_CASE("a table's first name does not make it another format") {
    const std::string name = GENERATE("P1", "PF", "P7", "GRIB", "MATLAB score", "PAR1", "SDPX", "icns");
    CHECK(as_text(read_bytes(name + "\n3\n1\n7\n")) == "3/1/7");
    CHECK(as_text(read_bytes("P5 P6\n3 9\n1 2\n7 4\n")) == "3 9/1 2/7 4");
}

TEST_CASE("a format that is not read is refused by its name") {
    const std::string zeros(400, '\0'), tiff = "II*\0\x08\0\0\0"s;
    const auto [bytes, name] = GENERATE_COPY(table<std::string, std::string>({
        {"SIMPLE  =                    T", "a FITS file; save its data"},
        {zeros.substr(0, 128) + "DICM", "a DICOM file"},
        {tiff + zeros.substr(0, 120) + "DICM", "a DICOM file"},
        {"\x08\0\x16\0\x1a\0\0\0001.2.840.10008.5.1.4.1.1.2"s, "a DICOM file"},
        {"\x89HDF\r\n\x1a\n\0"s, "an HDF5 or NetCDF-4 file"},
        {"CDF\1", "a NetCDF file"},
        {"\x5c\1" + zeros.substr(0, 342) + "n+1\0"s, "a NIfTI volume"},
        {"MATLAB 5.0 MAT-file" + zeros, "a MATLAB file"},
        {"%PDF-1.4\n1 0 obj\n", "a PDF document"},
        {"<?xml version=\"1.0\"?>\n<svg/>", "an SVG drawing"},
        {"NRRD0004\nsizes: 2 1\n\n1 2\n", "an NRRD volume"},
        {"\x1f\x8b\x08\0"s, "compressed with gzip"},
        {"\0\0\1\0\1\0"s + zeros, "a Windows icon"},
        {"\0\0\0\030ftypcrx "s, "a camera raw file"},
        // This TIFF is a preview whose only tag points to a directory with a colour filter array.
        {tiff + "\1\0\x4a\1\4\0\1\0\0\0\x1a\0\0\0\0\0\0\0"s + "\1\0\6\1\3\0\1\0\0\0\x23\x80\0\0"s,
         "a camera raw file"},
    }));
    CHECK_THROWS_WITH(read_bytes(bytes), says("input: it is " + name));
}

TEST_CASE("a kind of picture that FFmpeg would change is refused") {
    const std::string zeros(2000, '\0');
    const auto [bytes, cause] = GENERATE_COPY(table<std::string, std::string>({
        {"\xff\x4f\xff\x51" + zeros.substr(0, 36) + "\0\1\x8f\1\1"s, "JPEG 2000 with signed samples"},
        {"SDPX" + zeros.substr(0, 796) + "\x32\0\0\x20"s, "DPX with floats"},
        {"\xff\x0a\x43\x08\0"s, "JPEG XL with floats"},
    }));
    CHECK_THROWS_WITH(read_bytes(bytes), says(cause));
}
