#include "media/image/pnm.hpp"

#include "core/strings.hpp"
#include "media/decoding.hpp"
#include "media/image/pnm_header.hpp"

namespace cleave {
namespace {

struct PnmLayout {
    Size size;
    std::uint64_t channels = 1, maximum = 1;
};

PnmLayout take_pam_layout(std::string_view& rest) {
    std::uint64_t width = 0, height = 0, channels = 0, maximum = 0;
    for (std::string_view word; (word = take_pnm_word(rest)) != "ENDHDR";) {
        require_bytes(1, word.size());
        if (word == "WIDTH") width = take_pnm_number(rest);
        if (word == "HEIGHT") height = take_pnm_number(rest);
        if (word == "DEPTH") channels = take_pnm_number(rest);
        if (word == "MAXVAL") maximum = take_pnm_number(rest);
        if (word.starts_with("CMYK")) throw Error("it is a PAM in CMYK; save it as a TIFF");
    }
    if (channels < 1 || channels > 4) throw Error("it is a PAM of {} channels, and not of 1 to 4", channels);
    return {checked_size(width, height), channels, maximum};
}

PnmLayout take_pnm_layout(std::string_view& rest) {
    const std::string_view kind = take_pnm_word(rest);
    if (kind == "P7") return take_pam_layout(rest);
    const std::uint64_t width = take_pnm_number(rest);
    const Size size = checked_size(width, take_pnm_number(rest));
    return {size, is_in_word_list(kind, "P3 P6") ? 3U : 1U,
            is_in_word_list(kind, "P1 P4") ? 1 : take_pnm_number(rest)};
}

/// In a PBM, 1 is black. Each row starts a new byte.
Image unpack_pbm(Size size, std::string_view bits) {
    const std::size_t width = size.width, row_bytes = (width + 7) / 8;
    require_bytes(row_bytes * size.height, bits.size());
    return assemble_image(size, 1, 8, [&](std::size_t i) {
        const std::size_t x = i % width;
        return (bits[i / width * row_bytes + x / 8] & (0x80 >> x % 8)) != 0 ? 0.0f : 1.0f;
    });
}

/// An ASCII PBM does not need spaces between its digits.
Image parse_pbm(Size size, std::string_view text) {
    std::string digits;
    while (!text.empty()) digits += take_pnm_word(text);
    require_bytes(size.area(), digits.size());
    if (digits.find_first_not_of("01") < size.area()) throw Error("it is damaged: a PBM holds only 0 and 1");
    return assemble_image(size, 1, 8, [&](std::size_t i) { return digits[i] == '1' ? 0.0f : 1.0f; });
}

}  // namespace

bool is_pnm(std::string_view bytes) {
    const std::optional<char> kind = pnm_kind(bytes);
    return kind && *kind >= '1' && *kind <= '7';
}

void check_pnm_header(std::string_view head) {
    take_pnm_layout(head);
}

Image decode_pnm(std::string_view bytes) {
    std::string_view rest = bytes;
    const PnmLayout layout = take_pnm_layout(rest);
    const char kind = bytes[1];
    if (kind == '1') return parse_pbm(layout.size, rest);
    if (kind == '4') return unpack_pbm(layout.size, rest);
    if (layout.maximum == 0 || layout.maximum > 65535)
        throw Error("its maximum value, {}, is not in 1..65535", layout.maximum);

    const int depth = layout.maximum > 255 ? 16 : 8, channels = static_cast<int>(layout.channels);
    const std::size_t count = layout.size.area() * channels;
    const auto maximum = static_cast<float>(layout.maximum);
    if (kind == '2' || kind == '3') {
        require_bytes(count, rest.size());
        std::vector<float> stored(count);
        for (float& value : stored) value = static_cast<float>(take_pnm_number(rest));
        return assemble_image(layout.size, channels, depth,
                              [&](std::size_t i) { return stored[i] / maximum; });
    }
    require_bytes(count * depth / 8, rest.size());
    return assemble_image(layout.size, channels, depth, [&](std::size_t i) {
        const int stored = depth == 16 ? load<std::uint16_t>(&rest[2 * i], std::endian::big)
                                       : static_cast<std::uint8_t>(rest[i]);
        return static_cast<float>(stored) / maximum;
    });
}

}  // namespace cleave
