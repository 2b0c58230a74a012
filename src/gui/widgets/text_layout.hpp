#pragma once

#include <string_view>
#include <vector>

#include "gui/widgets/theme.hpp"
#include "lessons/styled_text.hpp"

namespace cleave::ui {

/// A TextLayout wraps and draws text of several styles, because ImGui can wrap text of only one face. It
/// borrows the text.
class TextLayout {
public:
    /// `face` is for the plain runs. `leading` is the distance between lines.
    TextLayout(const StyledText& text, FontFace face, float leading);

    /// These return the width of the widest word, and that of the whole text on one line.
    float least_width() const;
    float full_width() const;

    /// Breaks the text into lines, and returns their height. `alignment` is 0 for left and 1 for right.
    float wrap(float width, float alignment = 0);

    /// Draws the lines that `wrap` made, without adding an ImGui item.
    void draw(ImVec2 corner, ImU32 colour = colour::text) const;

private:
    /// A Piece is the part of a word that has one style.
    struct Piece {
        std::string_view text;
        FontFace face;
        TextRun::Script script;
        float left;  ///< This is measured from the start of the word.
    };
    struct Word {
        std::vector<Piece> pieces;
        float width = 0, space_after = 0;
        ImVec2 place;
    };

    std::vector<Word> words_;
    float leading_, line_height_;
};

}  // namespace cleave::ui
