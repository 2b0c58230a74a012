#include "media/npy.hpp"

#include <fmt/ranges.h>

#include <charconv>

#include "media/decoding.hpp"
#include "media/elements.hpp"

namespace cleave {
namespace {

constexpr std::string_view npy_signature = "\x93NUMPY";

/// `code` is NumPy's, without the byte order: "f4", "u1".
ElementType element_type(std::string_view code) {
    if (std::size_t bytes = 0;
        !code.empty() &&
        std::from_chars(code.data() + 1, code.data() + code.size(), bytes).ec == std::errc{}) {
        if (const auto type = find_element_type(code[0], bytes)) return *type;
    }
    if (code.starts_with('c')) throw Error("it holds complex numbers; save their .real or abs() instead");
    if (code.starts_with('O')) throw Error("it holds Python objects; save it with .astype('float32')");
    throw Error("its dtype, {}, is not a real number or bool", code.substr(0, 16));
}

[[noreturn]] void damaged_header() {
    throw Error("its .npy header is damaged");
}

std::string_view skip_any(std::string_view text, std::string_view characters) {
    return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

/// The dictionary's text from the value of `key` onward.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
    const std::size_t at = dictionary.find(key);
    const std::size_t colon = dictionary.find(':', at);
    if (colon == std::string_view::npos) damaged_header();
    return skip_any(dictionary.substr(colon + 1), " ");
}

/// The inside of the string or tuple that `text` starts with.
std::string_view inside(std::string_view text, char open, char close) {
    const std::size_t end = text.find(close, 1);
    if (!text.starts_with(open) || end == std::string_view::npos) damaged_header();
    return text.substr(1, end - 1);
}

std::vector<std::uint64_t> parse_shape(std::string_view text) {
    constexpr std::string_view separators = ", L";  // Python 2 wrote (3L, 4L)
    std::vector<std::uint64_t> shape;
    while (!(text = skip_any(text, separators)).empty()) {
        const auto [end, failure] =
            std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back());
        if (failure != std::errc{}) damaged_header();
        text.remove_prefix(end - text.data());
    }
    return shape;
}

struct Array {
    ElementType type;
    std::endian byte_order;
    bool fortran_order;
    std::vector<std::uint64_t> shape;
    std::string_view data;
};

Array parse_array(std::string_view bytes) {
    constexpr std::size_t length_at = npy_signature.size() + 2;
    require_bytes(length_at + 4, bytes.size());
    const int version = static_cast<std::uint8_t>(bytes[npy_signature.size()]);
    if (version < 1 || version > 3) throw Error("it is .npy version {}; cleave reads 1 to 3", version);
    const std::size_t start = length_at + (version == 1 ? 2 : 4);
    const std::size_t length = version == 1 ? load<std::uint16_t>(&bytes[length_at], std::endian::little)
                                            : load<std::uint32_t>(&bytes[length_at], std::endian::little);
    require_bytes(start + length, bytes.size());
    const std::string_view dictionary = bytes.substr(start, length);

    const std::string_view dtype = value_of(dictionary, "descr");
    if (dtype.starts_with('[')) throw Error("it is a structured array; save one of its fields instead");
    const char quote = dtype.starts_with('"') ? '"' : '\'';
    const std::string_view code = inside(dtype, quote, quote);
    const std::string_view fortran_order = value_of(dictionary, "fortran_order");
    if (!fortran_order.starts_with("True") && !fortran_order.starts_with("False")) damaged_header();
    return {.type = element_type(skip_any(code, "<>|=")),
            .byte_order = code.starts_with('>') ? std::endian::big : std::endian::little,
            .fortran_order = fortran_order.starts_with("True"),
            .shape = parse_shape(inside(value_of(dictionary, "shape"), '(', ')')),
            .data = bytes.substr(start + length)};
}

std::size_t channels_of(const std::vector<std::uint64_t>& shape) {
    return shape.size() == 3 ? shape[2] : 1;
}

Size size_of(const std::vector<std::uint64_t>& shape) {
    const std::size_t channels = channels_of(shape);
    if (shape.empty() || shape.size() > 3 || (channels != 1 && channels != 3 && channels != 4)) {
        throw Error("its shape is ({}); cleave reads (N), (H, W), and (H, W, C) where C is 1, 3 or 4",
                    fmt::join(shape, ", "));
    }
    return shape.size() == 1 ? checked_size(shape[0], 1) : checked_size(shape[1], shape[0]);
}

}  // namespace

bool is_npy(std::string_view bytes) {
    return bytes.starts_with(npy_signature);
}

void check_npy_header(std::string_view head) {
    size_of(parse_array(head).shape);
}

Reading decode_npy(std::string_view bytes, const ReadOptions& options) {
    const Array array = parse_array(bytes);
    const Size size = size_of(array.shape);
    const std::size_t channels = channels_of(array.shape);
    const ElementType& type = array.type;
    require_bytes(size.area() * channels * type.bytes, array.data.size());

    const bool is_picture = channels > 1 && type.kind == 'u' && type.bytes <= 2;
    const int depth = is_picture ? 8 * static_cast<int>(type.bytes) : 0;
    const float white = is_picture ? static_cast<float>((1 << depth) - 1) : 1.0f;
    const auto fortran_index = [&](std::size_t i) {
        const std::size_t pixel = i / channels;
        return (i % channels * size.width + pixel % size.width) * size.height + pixel / size.width;
    };
    Narrowing narrow(options.missing);
    Reading reading{assemble_image(size, static_cast<int>(channels), depth, [&](std::size_t i) {
        const std::size_t stored_at = array.fortran_order ? fortran_index(i) : i;
        return type.load(&array.data[stored_at * type.bytes], array.byte_order, narrow) / white;
    })};
    narrow.report(reading);
    return reading;
}

std::string encode_npy(const Image& image) {
    // NumPy aligns the values to 64 bytes, and the longest dictionary needs two such blocks.
    constexpr std::size_t values_at = 128;
    constexpr std::size_t length = values_at - npy_signature.size() - 4;
    const std::string dictionary =
        fmt::format("{{'descr': '{}f4', 'fortran_order': False, 'shape': ({}, {}{}), }}",
                    std::endian::native == std::endian::little ? '<' : '>', image.size.height,
                    image.size.width, image.channels == 1 ? "" : ", 4");
    std::string bytes(npy_signature);
    bytes += {1, 0, static_cast<char>(length), 0};  // version 1.0, and the length in two bytes
    bytes += fmt::format("{:{}}\n", dictionary, length - 1);
    bytes.append(reinterpret_cast<const char*>(image.values.data()), image.values.size() * sizeof(float));
    return bytes;
}

}  // namespace cleave
