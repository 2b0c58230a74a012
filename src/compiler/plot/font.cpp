#include "compiler/plot/font.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/error.hpp"

namespace cleave {

std::u32string letters_of(std::string_view text) {
    constexpr std::size_t max_letters = 400;
    std::u32string letters;
    while (!text.empty() && letters.size() < max_letters) {
        const auto lead = static_cast<unsigned char>(text[0]);
        const auto length = static_cast<std::size_t>(std::countl_one(lead));
        const bool is_sequence =
            length >= 2 && length <= 4 && length <= text.size() &&
            std::ranges::all_of(text.substr(1, length - 1), [](char next) { return (next & 0xc0) == 0x80; });
        char32_t letter = is_sequence ? lead & (0xffU >> length) : lead;
        for (std::size_t i = 1; is_sequence && i < length; ++i) letter = letter << 6 | (text[i] & 0x3f);
        letters += std::max(letter, U' ');
        text.remove_prefix(is_sequence ? length : 1);
    }
    return letters;
}

void TextMask::add(int x, int y, float coverage) {
    if (coverage <= 0 || x < 0 || y < 0 || x >= size.width || y >= size.height) return;
    std::vector<float>& row = rows[y];
    row.resize(std::max(row.size(), static_cast<std::size_t>(x) + 1));
    row[x] = std::min(1.0f, row[x] + coverage);
}

Font::Font(std::string file, int pixels_per_em) : file_(std::move(file)) {
    if (stbtt_InitFont(&info_, reinterpret_cast<const unsigned char*>(file_.data()), 0) == 0)
        throw Error("the built-in font cannot be read");
    scale_ = stbtt_ScaleForMappingEmToPixels(&info_, static_cast<float>(pixels_per_em));
}

double Font::advance_of(char32_t letter) const {
    int advance = 0;
    stbtt_GetCodepointHMetrics(&info_, static_cast<int>(letter), &advance, nullptr);
    return advance * static_cast<double>(scale_);
}

double Font::width_of(std::string_view text) const {
    double width = 0;
    for (const char32_t letter : letters_of(text)) width += advance_of(letter);
    return width;
}

void Font::draw(std::string_view text, double left, int baseline, double max_width, TextMask& mask,
                float opacity) const {
    constexpr char32_t ellipsis = U'\u2026';
    std::u32string letters = letters_of(text);
    if (double width = width_of(text); width > max_width) {
        for (; !letters.empty() && width + advance_of(ellipsis) > max_width; letters.pop_back())
            width -= advance_of(letters.back());
        letters += ellipsis;
    }
    std::vector<unsigned char> bitmap;
    for (const char32_t letter : letters) {
        const int code = static_cast<int>(letter), whole = static_cast<int>(std::floor(left));
        const auto shift = static_cast<float>(left - whole);
        left += advance_of(letter);
        int x0 = 0, y0 = 0, x1 = 0, y1 = 0;
        stbtt_GetCodepointBitmapBoxSubpixel(&info_, code, scale_, scale_, shift, 0, &x0, &y0, &x1, &y1);
        const Size size{x1 - x0, y1 - y0};
        bitmap.assign(size.area(), 0);
        stbtt_MakeCodepointBitmapSubpixel(&info_, bitmap.data(), size.width, size.height, size.width, scale_,
                                          scale_, shift, 0, code);
        auto coverage = bitmap.begin();
        for (int y = y0; y < y1; ++y)
            for (int x = x0; x < x1; ++x)
                mask.add(whole + x, baseline + y, opacity * static_cast<float>(*coverage++) / 255);
    }
}

}  // namespace cleave
