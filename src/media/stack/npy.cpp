#include "media/stack/npy.hpp"

#include <charconv>

#include "media/decoding.hpp"

namespace cleave {
namespace {

constexpr std::size_t longest_header = 1 << 16;

/// `code` is a NumPy type code without the byte order, such as "f4" or "u1".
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

/// Returns the rest of the dictionary's text, starting at the value of `key`.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
    const std::size_t at = dictionary.find(key);
    const std::size_t colon = dictionary.find(':', at);
    if (colon == std::string_view::npos) damaged_header();
    return skip_any(dictionary.substr(colon + 1), " ");
}

/// Returns the contents of the string or tuple that `text` starts with.
std::string_view inside(std::string_view text, char open, char close) {
    const std::size_t end = text.find(close, 1);
    if (!text.starts_with(open) || end == std::string_view::npos) damaged_header();
    return text.substr(1, end - 1);
}

std::vector<std::uint64_t> parse_shape(std::string_view text) {
    constexpr std::string_view separators = ", L";  // Python 2 wrote shapes as (3L, 4L).
    std::vector<std::uint64_t> shape;
    while (!(text = skip_any(text, separators)).empty()) {
        const auto [end, failure] =
            std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back());
        if (failure != std::errc{}) damaged_header();
        text.remove_prefix(end - text.data());
    }
    return shape;
}

/// The parsed header of a .npy file.
struct NpyHeader {
    ElementType type;
    std::endian byte_order;
    bool fortran_order;
    std::vector<std::uint64_t> shape;
    std::size_t values_at;
};

NpyHeader parse_array(std::string_view bytes) {
    constexpr std::size_t length_at = npy_signature.size() + 2;
    require_bytes(length_at + 4, bytes.size());
    const int version = static_cast<std::uint8_t>(bytes[npy_signature.size()]);
    if (version < 1 || version > 3) throw Error("it is .npy version {}; cleave reads 1 to 3", version);
    const std::size_t start = length_at + (version == 1 ? 2 : 4);
    const std::size_t length = version == 1 ? load<std::uint16_t>(&bytes[length_at], std::endian::little)
                                            : load<std::uint32_t>(&bytes[length_at], std::endian::little);
    if (length > longest_header) throw Error("its header is over the limit of {} bytes", longest_header);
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
            .values_at = start + length};
}

/// Returns the axis letters to assume when the user gives no --axes.
std::string usual_letters(const std::vector<std::uint64_t>& shape) {
    if (shape.size() <= 2) return shape.size() == 1 ? "X" : "YX";
    const bool ends_in_channels = shape.back() <= 4 || shape.size() == 4;
    std::string end = "YX";
    if (ends_in_channels)
        end += shape.back() == 2 ? data_axis : shape.back() == 3 || shape.back() == 4 ? 'S' : 'C';
    return std::string(shape.size() - end.size(), 'Q') + end;
}

std::vector<Axis> axes_of(const std::vector<std::uint64_t>& shape, const std::string& letters) {
    constexpr std::size_t most_dimensions = 32;
    if (shape.empty()) throw Error("its shape is (), which is a lone number");
    if (shape.size() > most_dimensions) throw Error("it is over the limit of {} dimensions", most_dimensions);
    const std::string usual = usual_letters(shape);
    std::vector<Axis> axes(shape.size());
    for (std::size_t i = 0; i < shape.size(); ++i) axes[i] = {usual[i], shape[i]};
    if (!letters.empty()) name_axes(axes, letters);
    if (axes.size() == 1) axes.insert(axes.begin(), Axis{'Y'});
    std::size_t planes = 1;
    for (const Axis& axis : axes) {
        if (axis.is_in_picture()) continue;
        if (axis.length == 0) throw Error("it has no pixels: its shape is {}", shape_of(axes));
        if (axis.length > max_planes / planes) throw Error("it is over the limit of {} planes", max_planes);
        planes *= axis.length;
    }
    return axes;
}

}  // namespace

ArrayStrides::ArrayStrides(std::vector<Axis> axes, bool fortran_order, std::size_t element_bytes)
    : axes_(std::move(axes)), strides_(axes_.size()) {
    for (std::size_t n = 0; n < axes_.size(); ++n) {
        const std::size_t i = fortran_order ? n : axes_.size() - 1 - n;
        const Axis& axis = axes_[i];
        strides_[i] = std::exchange(whole, whole * axis.length);
        if (!axis.is_in_picture()) continue;
        (axis.letter == 'X' ? x : axis.letter == 'Y' ? y : colour) = strides_[i];
        block = whole;
    }
    if (block > max_file_bytes / element_bytes)
        throw Error("each plane is spread over more than the limit of {} bytes; put frames first, in C order",
                    max_file_bytes);
}

std::size_t ArrayStrides::start_of(std::size_t plane) const {
    std::size_t start = 0;
    for (std::size_t i = axes_.size(); i-- > 0;) {
        if (axes_[i].is_in_picture()) continue;
        start += plane % axes_[i].length * strides_[i];
        plane /= axes_[i].length;
    }
    return start;
}

NpyReader::NpyReader(const InputFile& file, const ReadOptions& options)
    : file_(file), missing_(options.missing) {
    const NpyHeader array = parse_array(file.read(0, 2 * longest_header));
    type_ = array.type;
    byte_order_ = array.byte_order;
    values_at_ = array.values_at;
    layout.axes = axes_of(array.shape, options.axes);
    size_ = checked_size(layout.length_of('X'), layout.length_of('Y'));
    colours_ = layout.length_of('S');
    strides_ = ArrayStrides(layout.axes, array.fortran_order, type_.bytes);
    require_bytes(values_at_ + strides_.whole * type_.bytes, file.size());

    std::erase_if(layout.axes, [](const Axis& axis) { return axis.letter == 'S'; });
    layout.has_bands = layout.axes.back().letter == 'C';
    layout.has_named_axes = !options.axes.empty();
    layout.convention =
        layout.has_named_axes ? StackLayout::Convention::ImageJ : StackLayout::Convention::Shaped;
}

DecodedImage NpyReader::read(std::size_t plane, const StoredNumbers& numbers) {
    const std::size_t start = strides_.start_of(plane), bytes = type_.bytes;
    if (const std::size_t number = start / strides_.block; number != block_number_) {
        block_number_.reset();
        block_ = file_.read(values_at_ + number * strides_.block * bytes, strides_.block * bytes);
        require_bytes(strides_.block * bytes, block_.size());
        block_number_ = number;
    }
    const bool is_picture = colours_ > 1 && type_.kind == 'u' && bytes <= 2;
    DecodedImage decoded{{size_, colours_ == 1 ? 1 : 4, is_picture ? 8 * static_cast<int>(bytes) : 0}};
    Image& image = decoded.image;
    image.values.resize(size_.area() * image.channels, 1.0f);
    const float white = is_picture ? static_cast<float>((1 << image.depth) - 1) : 1.0f;
    ToFloatConverter to_float(missing_, numbers), alpha_to_float(missing_);
    float* pixel = image.values.data();
    for (int y = 0; y < size_.height; ++y) {
        const char* stored = &block_[(start % strides_.block + y * strides_.y) * bytes];
        for (int x = 0; x < size_.width; ++x, pixel += image.channels)
            for (std::size_t c = 0; c < colours_; ++c)
                pixel[c] = type_.load(stored + (x * strides_.x + c * strides_.colour) * bytes, byte_order_,
                                      c == 3 ? alpha_to_float : to_float) /
                           white;
    }
    to_float.report(decoded);
    return decoded;
}

}  // namespace cleave
