#include "media/image/jpeg_xl_header.hpp"

#include "media/decoding.hpp"

namespace cleave {
namespace {

constexpr std::string_view jpeg_xl_box{"\0\0\0\x0cJXL ", 8}, jpeg_xl_codestream = "\xff\x0a";

/// Reads the header's bit fields, which are packed from the lowest bit of each byte.
class JpegXlBits {
public:
    explicit JpegXlBits(std::string_view bytes) : bytes_(bytes) {}

    unsigned take(int count) {
        unsigned value = 0;
        for (int i = 0; i < count; ++i, ++position_) {
            if (position_ / 8 >= bytes_.size()) throw Error("it is a truncated JPEG XL");
            value |= ((static_cast<std::uint8_t>(bytes_[position_ / 8]) >> position_ % 8) & 1U) << i;
        }
        return value;
    }

    bool flag() { return take(1) != 0; }

    /// Reads a number. Its first two bits choose one of four encodings, each a base plus a number of further
    /// bits.
    unsigned number(const std::array<unsigned, 4>& bases, const std::array<int, 4>& counts) {
        const unsigned selector = take(2);
        return bases.at(selector) + take(counts.at(selector));
    }

    unsigned code() { return number({0, 1, 2, 18}, {0, 0, 4, 6}); }

    /// Reads a bit depth field. The whole field is consumed only if the samples are integers.
    bool has_float_depth() {
        if (flag()) return true;
        number({8, 10, 12, 1}, {0, 0, 0, 6});
        return false;
    }

    void skip_size() {
        const bool is_small = flag();
        const auto skip_side = [&] { return is_small ? take(5) : number({}, {9, 13, 18, 30}); };
        skip_side();
        if (const unsigned stock_aspect = take(3); stock_aspect == 0) skip_side();
    }

private:
    std::string_view bytes_;
    std::size_t position_ = 0;
};

/// Returns the bytes from the start of the codestream. It may be bare, in one box, or in several numbered
/// boxes.
std::string_view find_jpeg_xl_codestream(std::string_view head) {
    if (head.starts_with(jpeg_xl_codestream)) return head;
    while (head.size() >= 20) {
        const std::string_view name = head.substr(4, 4);
        std::uint64_t length = load<std::uint32_t>(head.data(), std::endian::big);
        const std::size_t header = length == 1 ? 16 : 8;
        if (name == "jxlc" || name == "jxlp") return head.substr(header + (name == "jxlp" ? 4 : 0));
        if (length == 1) length = load<std::uint64_t>(&head[8], std::endian::big);
        if (length < header || length > head.size()) break;
        head.remove_prefix(length);
    }
    return {};
}

const char* unsupported_extra_channel(JpegXlBits& bits) {
    constexpr unsigned alpha = 0;
    if (const bool is_plain_alpha = bits.flag(); is_plain_alpha) return nullptr;
    if (bits.code() != alpha) return "channels besides colour and alpha";
    if (bits.has_float_depth()) return "floats";
    bits.number({0, 3, 4, 1}, {0, 0, 0, 3});  // Skips the subsampling factor.
    for (unsigned letters = bits.number({0, 0, 16, 48}, {0, 4, 5, 10}); letters > 0; --letters) bits.take(8);
    return bits.flag() ? "premultiplied alpha" : nullptr;
}

const char* unsupported_colour_encoding(JpegXlBits& bits) {
    constexpr unsigned rgb = 0, grey = 1, d65 = 1, bt709 = 1, pq = 16, hlg = 18;
    if (const bool is_srgb = bits.flag(); is_srgb) return nullptr;
    if (const bool has_profile = bits.flag(); has_profile) return nullptr;
    const unsigned model = bits.code();
    if (model != rgb && model != grey) return "colours that are neither RGB nor grey";
    if (bits.code() != d65 || (model == rgb && bits.code() != bt709)) return "a wide gamut or HDR";
    if (const bool has_gamma = bits.flag(); has_gamma) return nullptr;
    const unsigned curve = bits.code();
    return curve == pq || curve == hlg ? "HDR" : nullptr;
}

}  // namespace

bool is_jpeg_xl(std::string_view head) {
    return head.starts_with(jpeg_xl_box) || head.starts_with(jpeg_xl_codestream);
}

const char* unsupported_jpeg_xl_feature(std::string_view head) {
    const std::string_view codestream = find_jpeg_xl_codestream(head);
    if (codestream.empty()) return "no picture near its start";
    JpegXlBits bits(codestream);
    bits.take(16);
    bits.skip_size();
    if (const bool is_all_default = bits.flag(); is_all_default) return nullptr;
    if (const bool has_extra_fields = bits.flag(); has_extra_fields) {
        bits.take(3);  // Skips the orientation, which libjxl applies.
        if (const bool has_intrinsic_size = bits.flag(); has_intrinsic_size) bits.skip_size();
        if (bits.flag()) return "a preview";
        if (bits.flag()) return "an animation";
    }
    if (bits.has_float_depth()) return "floats";
    bits.take(1);  // Skips the flag that says whether 16-bit buffers are enough.
    for (unsigned extra = bits.number({0, 1, 2, 1}, {0, 0, 4, 12}); extra > 0; --extra)
        if (const char* feature = unsupported_extra_channel(bits)) return feature;
    bits.take(1);  // Skips the flag that says whether colours are coded as XYB.
    return unsupported_colour_encoding(bits);
}

}  // namespace cleave
