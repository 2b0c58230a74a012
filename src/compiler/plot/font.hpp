#pragma once

#include <stb_truetype.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/image/image.hpp"

namespace cleave {

/// How much of each pixel of a picture is covered, from 0 to 1. Most is blank, so only the rows with ink are
/// kept, and each only as far as its last.
struct TextMask {
    Size size;
    std::map<int, std::vector<float>> rows;

    /// Ignores what falls outside the picture.
    void add(int x, int y, float coverage);
};

/// A typeface at one size. Text is UTF-8, in which a stray byte is taken for Latin-1.
class Font {
public:
    /// `file` is TrueType or OpenType. It must be the program's own, as stb_truetype trusts it.
    Font(std::string file, int pixels_to_the_em);
    Font(const Font&) = delete;
    Font& operator=(const Font&) = delete;

    double width_of(std::string_view text) const;

    /// Text that is wider than `room` is cut short, with an ellipsis.
    void draw(std::string_view text, double left, int baseline, double room, TextMask& ink,
              float opacity = 1) const;

private:
    double advance_of(char32_t letter) const;

    std::string file_;
    stbtt_fontinfo info_{};  // points into file_
    float scale_ = 0;
};

}  // namespace cleave
