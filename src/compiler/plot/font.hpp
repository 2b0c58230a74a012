#pragma once

#include <stb_truetype.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/image/image.hpp"

namespace cleave {

/// Records how much of each pixel the text covers, from 0 to 1. Most pixels are blank, so only rows with text
/// are stored, and each row ends at its last covered pixel.
struct TextMask {
    Size size;
    std::map<int, std::vector<float>> rows;

    /// Adds coverage to a pixel. Pixels outside the picture are ignored.
    void add(int x, int y, float coverage);
};

/// Decodes UTF-8, up to more characters than a picture can show. Control characters become spaces.
std::u32string letters_of(std::string_view text);

/// A typeface at one size. Text is UTF-8, and a byte that is not valid UTF-8 is read as Latin-1.
class Font {
public:
    /// `file` holds a TrueType or OpenType font. It must be a built-in font, because stb_truetype does not
    /// validate its input.
    Font(std::string file, int pixels_per_em);
    Font(const Font&) = delete;
    Font& operator=(const Font&) = delete;

    double width_of(std::string_view text) const;

    /// Draws text into `mask`. Text that is wider than `max_width` is truncated with an ellipsis.
    void draw(std::string_view text, double left, int baseline, double max_width, TextMask& mask,
              float opacity = 1) const;

private:
    double advance_of(char32_t letter) const;

    std::string file_;
    stbtt_fontinfo info_{};  // points into file_
    float scale_ = 0;
};

}  // namespace cleave
