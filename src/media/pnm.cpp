#include "media/pnm.hpp"

#include <charconv>

#include "media/decoding.hpp"

namespace cleave {
namespace {

constexpr std::string_view blanks = " \t\n\v\f\r";

void skip_comment(std::string_view& rest) {
    if (rest.starts_with('#')) rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
}

/// Takes a number of the header and the one blank that ends it; the pixels may start with another.
std::uint64_t take_number(std::string_view& rest) {
    do {
        skip_comment(rest);
        rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
    } while (rest.starts_with('#'));

    std::uint64_t number = 0;
    const auto [end, failure] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    rest.remove_prefix(end - rest.data());
    skip_comment(rest);
    require_bytes(1, rest.size());
    if (failure != std::errc{} || rest.find_first_of(blanks) != 0) throw Error("its PNM header is damaged");
    rest.remove_prefix(1);
    return number;
}

}  // namespace

bool is_pnm(std::string_view bytes) {
    return (bytes.starts_with("P5") || bytes.starts_with("P6")) && bytes.find_first_of(" \t\r\n#") == 2;
}

void check_pnm_header(std::string_view head) {
    head.remove_prefix(2);
    const std::uint64_t width = take_number(head);
    checked_size(width, take_number(head));
}

Image decode_pnm(std::string_view bytes) {
    const int channels = bytes.starts_with("P6") ? 3 : 1;
    std::string_view rest = bytes.substr(2);
    const std::uint64_t width = take_number(rest);
    const std::uint64_t height = take_number(rest);
    const std::uint64_t maximum = take_number(rest);
    const Size size = checked_size(width, height);
    if (maximum == 0 || maximum > 65535) throw Error("its maximum value, {}, is not in 1..65535", maximum);

    const int depth = maximum > 255 ? 16 : 8;
    require_bytes(size.area() * channels * depth / 8, rest.size());
    return assemble_image(size, channels, depth, [&](std::size_t i) {
        const int stored = depth == 16 ? load<std::uint16_t>(&rest[2 * i], std::endian::big)
                                       : static_cast<std::uint8_t>(rest[i]);
        return static_cast<float>(stored) / static_cast<float>(maximum);
    });
}

}  // namespace cleave
