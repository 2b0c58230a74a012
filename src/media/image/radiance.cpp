#include "media/image/radiance.hpp"

#include <stb_image_write.h>

#include <cmath>
#include <span>
#include <sstream>

#include "core/strings.hpp"
#include "media/colour/chromaticities.hpp"
#include "media/decoding.hpp"
#include "media/metadata/orientation.hpp"
#include "media/pixels/row_encoder.hpp"

namespace cleave {
namespace {

using Rgbe = std::array<std::uint8_t, 4>;

struct RadianceHeader {
    Size size;            // The size before rotation.
    int orientation = 1;  // An EXIF orientation number.
    Chromaticities chromaticities = srgb_chromaticities;
    bool is_xyz = false;
};

std::string_view take_radiance_line(std::string_view& rest) {
    const std::size_t end = rest.find('\n');
    if (end == std::string_view::npos) throw Error("it is truncated within its header");
    const std::string_view line = rest.substr(0, end);
    rest.remove_prefix(end + 1);
    return trimmed(line);
}

RadianceHeader take_radiance_header(std::string_view& rest) {
    RadianceHeader header;
    for (std::string_view line; !(line = take_radiance_line(rest)).empty();) {
        if (line.starts_with("FORMAT=")) {
            header.is_xyz = line.ends_with("32-bit_rle_xyze");
            if (!header.is_xyz && !line.ends_with("32-bit_rle_rgbe"))
                throw Error("it is a Radiance file, but holds neither RGBE nor XYZE");
        }
        if (constexpr std::string_view key = "PRIMARIES="; line.starts_with(key)) {
            std::istringstream numbers{std::string(line.substr(key.size()))};
            for (const int i : {2, 3, 4, 5, 6, 7, 0, 1}) numbers >> header.chromaticities.at(i);
            if (!numbers) throw Error("it is damaged: its PRIMARIES are not eight numbers");
        }
    }
    // "-Y 480 +X 640" means 480 rows that go down, each of 640 pixels that go right.
    std::istringstream words{std::string(take_radiance_line(rest))};
    std::string between_rows, within_row;
    std::uint64_t rows = 0, length = 0;
    words >> between_rows >> rows >> within_row >> length;
    constexpr std::array orders{"-Y+X", "-Y-X", "+Y-X", "+Y+X", "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
    const auto* order = std::find(orders.begin(), orders.end(), between_rows + within_row);
    if (!words || order == orders.end()) throw Error("it is damaged: its Radiance header gives no size");
    header.orientation = static_cast<int>(order - orders.begin()) + 1;
    header.size = checked_size(length, rows);
    return header;
}

std::uint8_t take_radiance_byte(std::string_view& rest) {
    require_bytes(1, rest.size());
    const auto byte = static_cast<std::uint8_t>(rest.front());
    rest.remove_prefix(1);
    return byte;
}

void require_run(bool fits) {
    if (!fits) throw Error("it is damaged: a run of pixels does not fit its row");
}

/// Reads a row in which each of a pixel's four bytes is run-length coded separately.
void take_planar_row(std::string_view& rest, std::span<Rgbe> row) {
    for (std::size_t c = 0; c < 4; ++c) {
        for (std::size_t x = 0; x < row.size();) {
            const std::size_t code = take_radiance_byte(rest), count = code > 128 ? code - 128 : code;
            require_run(count > 0 && x + count <= row.size());
            for (std::size_t i = 0; i < count; ++i, ++x)
                row[x][c] = code > 128 && i > 0 ? row[x - 1][c] : take_radiance_byte(rest);
        }
    }
}

/// Reads a row of whole pixels. The pixel (1, 1, 1, n) repeats the previous pixel n times. When several such
/// markers are adjacent, each gives the next higher byte of the count.
void take_plain_row(std::string_view& rest, std::span<Rgbe> row) {
    int shift = 0;
    for (std::size_t x = 0; x < row.size();) {
        Rgbe pixel{};
        for (std::uint8_t& byte : pixel) byte = take_radiance_byte(rest);
        if (pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1) {
            row[x++] = pixel;
            shift = 0;
            continue;
        }
        const std::size_t count = std::size_t{pixel[3]} << shift;
        require_run(x > 0 && shift < 24 && x + count <= row.size());
        std::ranges::fill(row.subspan(x, count), row[x - 1]);
        x += count;
        shift += 8;
    }
}

void take_radiance_row(std::string_view& rest, std::span<Rgbe> row) {
    const bool is_planar = row.size() >= 8 && row.size() < 0x8000 && rest.size() >= 4 &&
                           rest.starts_with("\2\2") && (rest[2] & 0x80) == 0;
    if (!is_planar) return take_plain_row(rest, row);
    require_run(load<std::uint16_t>(&rest[2], std::endian::big) == row.size());
    rest.remove_prefix(4);
    take_planar_row(rest, row);
}

/// Returns half the quantisation step of an RGBE pixel whose largest channel is `value`.
float half_rgbe_step(float value) {
    return value > 0 ? std::ldexp(1.0f, std::ilogb(value) - 8) : 0;
}

}  // namespace

bool is_radiance(std::string_view bytes) {
    // Any program's name may follow the "#?".
    return bytes.starts_with("#?RADIANCE") || bytes.starts_with("#?RGBE") ||
           (bytes.starts_with("#?") && bytes.find("\nFORMAT=32-bit_rle_") != std::string_view::npos);
}

void check_radiance_header(std::string_view head) {
    take_radiance_header(head);
}

DecodedImage decode_radiance(std::string_view bytes) {
    const RadianceHeader header = take_radiance_header(bytes);
    Image image{header.size, 4};
    image.values.reserve(4 * header.size.area());
    std::vector<Rgbe> row(header.size.width);
    for (int y = 0; y < header.size.height; ++y) {
        take_radiance_row(bytes, row);
        for (const auto& [red, green, blue, exponent] : row) {
            const float step = exponent == 0 ? 0 : std::ldexp(1.0f, exponent - 136);
            for (const std::uint8_t steps : {red, green, blue})
                image.values.push_back(static_cast<float>(steps) * step);
            image.values.push_back(1);
        }
    }
    constexpr Chromaticities xyz{1.0 / 3, 1.0 / 3, 1, 0, 0, 1, 0, 0};
    DecodedImage decoded{upright(std::move(image), header.orientation)};
    decoded.description.colour = linear_space(header.is_xyz ? xyz : header.chromaticities);
    return decoded;
}

std::string encode_radiance(const Image& image) {
    constexpr float brightest = 1e38f;
    std::vector<float> rgb(3 * image.size.area());
    for (std::size_t i = 0; i < image.size.area(); ++i) {
        const auto pixel = visible_pixel(image, i);
        float* out = &rgb[3 * i];
        for (int c = 0; c < 3; ++c)
            out[c] = std::clamp(pixel[c], 0.0f, brightest) * std::clamp(pixel[3], 0.0f, 1.0f);
        // The encoder rounds down, so adding half a step makes it round to nearest.
        const float largest = std::max({out[0], out[1], out[2]});
        // The inner call allows for rounding up into the next exponent, whose steps are larger.
        const float nudge = half_rgbe_step(largest + half_rgbe_step(largest));
        for (int c = 0; c < 3; ++c) out[c] += nudge;
    }
    std::string bytes;
    const auto put = [](void* to, void* data, int count) {
        static_cast<std::string*>(to)->append(static_cast<char*>(data), count);
    };
    stbi_write_hdr_to_func(put, &bytes, image.size.width, image.size.height, 3, rgb.data());
    return bytes;
}

}  // namespace cleave
