#include "gui/widgets/text_layout.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

float scale_of(TextRun::Script script) {
    return script == TextRun::Script::None ? 1 : 0.78f;
}

/// Returns how far below the top of the line the text starts, as a share of the line's height.
float drop_of(TextRun::Script script) {
    return script == TextRun::Script::Sub ? 0.4f : script == TextRun::Script::Super ? -0.18f : 0;
}

float line_height_of(FontFace face) {
    const ScopedFont font(face);
    return ImGui::GetTextLineHeight();
}

}  // namespace

TextLayout::TextLayout(const StyledText& text, FontFace face, float leading)
    : words_(1), leading_(leading), line_height_(line_height_of(face)) {
    for (const auto& [words, style, script] : text) {
        const FontFace own = face == FontFace::Title         ? face
                             : style == TextRun::Style::Code ? FontFace::Mono
                             : style == TextRun::Style::Bold ? FontFace::Bold
                                                             : face;
        const ScopedFont font(own);
        const bool is_script = script != TextRun::Script::None;
        for (std::string_view rest = words; !rest.empty();) {
            const std::string_view piece = is_script ? rest : rest.substr(0, rest.find(' '));
            Word& word = words_.back();
            // A subscript and a superscript of the same symbol are one above the other.
            const bool is_stacked =
                is_script && !word.pieces.empty() && word.pieces.back().script != TextRun::Script::None;
            const float left = is_stacked ? word.pieces.back().left : word.width;
            word.pieces.push_back({piece, own, script, left});
            word.width = std::max(word.width, left + std::ceil(scale_of(script) * text_width(piece)));
            rest.remove_prefix(piece.size());
            if (rest.empty()) break;
            word.space_after = text_width(" ");
            rest.remove_prefix(1);
            words_.emplace_back();
        }
    }
}

float TextLayout::least_width() const {
    return std::ranges::max_element(words_, {}, &Word::width)->width;
}

float TextLayout::full_width() const {
    float width = 0;
    for (const Word& word : words_) width += word.width + word.space_after;
    return width;
}

float TextLayout::wrap(float width, float alignment) {
    float top = 0;
    for (auto first = words_.begin(), end = first; first != words_.end(); first = end, top += leading_) {
        for (float left = 0; end != words_.end() && (end == first || left + end->width <= width); ++end) {
            end->place = {left, top};
            left += end->width + end->space_after;
        }
        const std::span line(first, end);
        const float spare = std::max(0.0f, width - line.back().place.x - line.back().width);
        for (Word& word : line) word.place.x += alignment * spare;
    }
    return top - leading_ + line_height_;
}

void TextLayout::draw(ImVec2 corner, ImU32 colour) const {
    for (const Word& word : words_) {
        for (const auto& [words, face, script, left] : word.pieces) {
            if (words.empty()) continue;
            const ScopedFont font(face);
            const ImVec2 at{std::round(corner.x + word.place.x + left),
                            std::round(corner.y + word.place.y + drop_of(script) * line_height_)};
            ImGui::GetWindowDrawList()->AddText(ImGui::GetFont(), scale_of(script) * ImGui::GetFontSize(), at,
                                                face == FontFace::Mono ? colour::channels[2] : colour,
                                                words.data(), words.data() + words.size());
        }
    }
}

}  // namespace cleave::ui
