#include "media/image/pfm.hpp"

#include <charconv>

#include "media/decoding.hpp"
#include "media/image/pnm_header.hpp"
#include "media/pixels/alpha.hpp"

namespace cleave {
namespace {

Size take_pfm_size(std::string_view& rest) {
    take_pnm_word(rest);
    const std::uint64_t width = take_pnm_number(rest);
    return checked_size(width, take_pnm_number(rest));
}

/// Reads the scale, whose sign gives the byte order.
double take_pfm_scale(std::string_view& rest) {
    std::string_view word = take_pnm_word(rest);
    require_bytes(1, word.size());
    if (word.starts_with('+')) word.remove_prefix(1);
    double scale = 0;
    std::from_chars(word.data(), word.data() + word.size(), scale);
    if (!std::isnormal(scale)) throw Error("it is damaged: its PFM header has no scale");
    return scale;
}

}  // namespace

bool is_pfm(std::string_view bytes) {
    const std::optional<char> kind = pnm_kind(bytes);
    return kind == 'F' || kind == 'f';
}

void check_pfm_header(std::string_view head) {
    take_pfm_size(head);
}

DecodedImage decode_pfm(std::string_view bytes) {
    std::string_view rest = bytes;
    const Size size = take_pfm_size(rest);
    const double scale = take_pfm_scale(rest);
    const int channels = bytes[1] == 'F' ? 3 : 1;
    const std::size_t row = static_cast<std::size_t>(size.width) * channels;
    const std::size_t needed = row * size.height * sizeof(float);
    require_bytes(needed, rest.size());
    // If the header's lines end in CR LF, one extra byte is left before the pixels.
    if (rest.size() == needed + 1 && bytes[bytes.size() - rest.size() - 1] == '\r') rest.remove_prefix(1);

    const std::endian order = scale < 0 ? std::endian::little : std::endian::big;
    DecodedImage decoded{assemble_image(size, channels, 0, [&](std::size_t i) {
        return load<float>(&rest[((size.height - 1 - i / row) * row + i % row) * sizeof(float)], order);
    })};
    decoded.description.colour.transfer = ColourSpace::Transfer::Linear;
    // Programs disagree on whether to multiply or divide by the scale, and most ignore it.
    if (std::abs(scale) != 1)
        decoded.note(fmt::format("took its values as stored, without its scale of {}", std::abs(scale)));
    return decoded;
}

std::string encode_pfm(const Image& image) {
    const auto [width, height] = image.size;
    std::string bytes = fmt::format("P{}\n{} {}\n{}\n", image.channels == 1 ? 'f' : 'F', width, height,
                                    std::endian::native == std::endian::little ? "-1.0" : "1.0");
    const auto put = [&](const float* values, std::size_t count) {
        bytes.append(reinterpret_cast<const char*>(values), count * sizeof(float));
    };
    for (std::size_t y = height; y-- > 0;) {
        const float* row = &image.values[y * width * image.channels];
        if (image.channels == 1) put(row, width);
        for (std::ptrdiff_t x = 0; image.channels == 4 && x < width; ++x)
            put(times_alpha(row + 4 * x).data(), 3);
    }
    return bytes;
}

}  // namespace cleave
