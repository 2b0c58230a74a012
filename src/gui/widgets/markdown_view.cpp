#include "gui/widgets/markdown_view.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

constexpr float indent = 20, leading = 21;

/// A Piece is a run of text in one style. It ends after a space, or where the style changes.
struct Piece {
    std::string_view text;
    MarkdownBlock::Style style;
    float width;
};

FontFace face_for(MarkdownBlock::Style style) {
    return style == MarkdownBlock::Style::Code   ? FontFace::Mono
           : style == MarkdownBlock::Style::Bold ? FontFace::Bold
                                                 : FontFace::Sans;
}

std::vector<Piece> pieces_of(const MarkdownBlock& block) {
    std::vector<Piece> pieces;
    for (const auto& [words, style] : block.words) {
        const ScopedFont face(face_for(style));
        for (std::string_view rest = words; !rest.empty();) {
            const std::string_view piece = rest.substr(0, std::min(rest.find(' '), rest.size() - 1) + 1);
            pieces.push_back({piece, style, text_width(piece)});
            rest.remove_prefix(piece.size());
        }
    }
    return pieces;
}

/// Draws a paragraph. ImGui can wrap text of only one face, so this function does the wrapping itself.
void draw_paragraph(const MarkdownBlock& block, float left) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float available = ImGui::GetContentRegionAvail().x;
    const std::vector<Piece> pieces = pieces_of(block);
    ImVec2 pen{left, 0};
    for (auto word = pieces.begin(); word != pieces.end();) {
        auto end =
            std::find_if(word, pieces.end(), [](const Piece& piece) { return piece.text.ends_with(' '); });
        if (end != pieces.end()) ++end;
        float width = 0;
        for (const Piece& piece : std::span(word, end)) width += piece.width;
        if (pen.x > left && pen.x + width > available) pen = {left, pen.y + px(leading)};
        for (; word != end; pen.x += word++->width) {
            const ScopedFont face(face_for(word->style));
            draw_text({corner.x + pen.x, corner.y + pen.y}, word->text,
                      word->style == MarkdownBlock::Style::Code ? colour::channels[2] : colour::text);
        }
    }
    draw_text({corner.x + left - px(indent), corner.y}, block.marker, colour::dim);
    ImGui::Dummy({available, pen.y + ImGui::GetTextLineHeight()});
}

void draw_heading(const MarkdownBlock& block) {
    if (block.level > 1) ImGui::Dummy({0, px(4)});
    const ScopedFont face(block.level > 2 ? FontFace::Bold : FontFace::Title);
    wrapped_text(block.text(), block.level == 1 ? colour::warning : colour::text);
}

void draw_code(const std::string& source) {
    const ScopedFont mono(FontFace::Mono);
    Strings lines;
    float widest = 0;
    for (std::string_view rest = source; !rest.empty();
         rest.remove_prefix(std::min(rest.size(), lines.back().size() + 1)))
        widest = std::max(widest, text_width(lines.emplace_back(rest.substr(0, rest.find('\n')))));
    // Code that is too wide shrinks a little before it scrolls, so that the ends of its lines stay visible.
    constexpr float min_scale = 0.65f;
    const float fitting = (ImGui::GetContentRegionAvail().x - px(18)) / std::max(1.0f, widest),
                scale = std::clamp(fitting, min_scale, 1.0f);
    const bool scrolls = fitting < min_scale;
    const float height = static_cast<float>(lines.size()) * (scale * ImGui::GetTextLineHeight() + px(1)) +
                         px(12) + (scrolls ? ImGui::GetStyle().ScrollbarSize : 0);
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::well);
    ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, px(5));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(8), px(6)});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(1)});
    ImGui::BeginChild("code", {0, height}, false,
                      ImGuiWindowFlags_AlwaysUseWindowPadding | ImGuiWindowFlags_HorizontalScrollbar);
    ImGui::SetWindowFontScale(scale);
    for (const std::string& line : lines) code_line(line);
    ImGui::PopStyleVar(3);
    ImGui::PopStyleColor();
    ImGui::EndChild();
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) ImGui::SetClipboardText(source.c_str());
}

/// Draws one row of a model's cells. Cells with the same letter have the same colour, a dot is an idle cell,
/// and an x is a wasted one. `letters` collects the letters seen so far.
void draw_model_row(std::string_view cells, ImVec2 corner, float side, std::string& letters) {
    const ScopedFont mono(FontFace::Mono);
    for (const char& letter : cells) {
        const bool is_idle = letter == '.' || letter == ' ';
        if (!is_idle && letter != 'x' && letters.find(letter) == std::string::npos) letters += letter;
        ImGui::GetWindowDrawList()->AddRectFilled(
            corner, {corner.x + side - 1, corner.y + ImGui::GetTextLineHeight()},
            is_idle         ? colour::field
            : letter == 'x' ? colour::host
                            : distinct_colour(letters.find(letter)),
            px(2));
        if (const float width = text_width({&letter, 1}); !is_idle && width < side)
            draw_text({corner.x + (side - 1 - width) / 2, corner.y}, {&letter, 1}, IM_COL32_BLACK);
        corner.x += side;
    }
}

/// Draws a model block, which is a diagram of coloured cells. Each line of `source` is "# caption" or "label
/// | cells".
void draw_model(const std::string& source) {
    const auto lines = split(source, "\n");
    const auto label_of = [](std::string_view line) { return trimmed(line.substr(0, line.find('|'))); };
    const auto cells_of = [](std::string_view line) { return trimmed(line.substr(line.find('|') + 1)); };
    const auto is_row = [](std::string_view line) {
        return !line.starts_with('#') && line.find('|') != line.npos;
    };
    float labels = 0, most_cells = 1;
    for (const std::string_view line : lines) {
        if (!is_row(line)) continue;
        labels = std::max(labels, text_width(label_of(line)) + px(8));
        most_cells = std::max(most_cells, static_cast<float>(cells_of(line).size()));
    }
    const float side =
        std::clamp(std::floor((ImGui::GetContentRegionAvail().x - labels) / most_cells), 2.0f, px(22));
    text("A model, not a measurement", colour::warning);
    std::string letters;
    for (const std::string_view line : lines) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        if (is_row(line)) draw_model_row(cells_of(line), {corner.x + labels, corner.y}, side, letters);
        is_row(line) ? text(label_of(line))
                     : wrapped_text(trimmed(line.substr(line.starts_with('#') ? 1 : 0)), colour::dim);
    }
}

}  // namespace

void draw_block(const MarkdownBlock& block) {
    const float left = px(indent) * static_cast<float>(block.level);
    switch (block.kind) {
        case MarkdownBlock::Kind::Heading: draw_heading(block); break;
        case MarkdownBlock::Kind::Paragraph: draw_paragraph(block, left); break;
        case MarkdownBlock::Kind::Code: draw_code(block.text()); break;
        case MarkdownBlock::Kind::Model: draw_model(block.text()); break;
        case MarkdownBlock::Kind::Quote:
            draw_paragraph(block, left + px(14));
            ImGui::GetWindowDrawList()->AddRectFilled(
                ImGui::GetItemRectMin(), {ImGui::GetItemRectMin().x + px(3), ImGui::GetItemRectMax().y},
                colour::warning);
            break;
    }
    if (block.marker.empty()) ImGui::Spacing();
}

}  // namespace cleave::ui
