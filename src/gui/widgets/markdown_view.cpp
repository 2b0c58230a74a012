#include "gui/widgets/markdown_view.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "gui/widgets/table_view.hpp"
#include "gui/widgets/text_layout.hpp"
#include "gui/widgets/textures.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

constexpr float indent = 20, line_pitch = 21;

void draw_wrapped(TextLayout layout, float left, ImU32 colour) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float available = ImGui::GetContentRegionAvail().x;
    ImGui::Dummy({available, layout.wrap(available - left)});
    if (ImGui::IsItemVisible()) layout.draw({corner.x + left, corner.y}, colour);
}

void draw_paragraph(const MarkdownBlock& block, float left) {
    draw_wrapped({block.words, FontFace::Sans, px(line_pitch)}, left, colour::text);
}

void draw_heading(const MarkdownBlock& block) {
    if (block.level > 1) ImGui::Dummy({0, px(4)});
    const FontFace face = block.level > 2 ? FontFace::Bold : FontFace::Title;
    const ScopedFont font(face);
    draw_wrapped({block.words, face, ImGui::GetTextLineHeight()}, 0,
                 block.level == 1 ? colour::warning : colour::text);
}

/// Draws a picture at its own size, or smaller if that does not fit. If there is no picture, draws its text
/// and the reason.
void draw_picture(const MarkdownBlock& block, const LessonPictures& pictures) {
    const auto found = pictures.find(block.source);
    if (found == pictures.end() || !found->second.texture) {
        if (!block.words.empty()) draw_wrapped({block.words, FontFace::Sans, px(line_pitch)}, 0, colour::dim);
        if (found != pictures.end()) wrapped_text(found->second.error, colour::error);
        return;
    }
    const auto width = static_cast<float>(found->second.size.width),
               height = static_cast<float>(found->second.size.height);
    const float scale = std::min(
        {px(100) / 100, ImGui::GetContentRegionAvail().x / width, ImGui::GetWindowHeight() / height});
    ImGui::Dummy({std::max(1.0f, std::round(scale * width)), std::max(1.0f, std::round(scale * height))});
    // A diagram with a transparent background is nearly always drawn for white paper.
    ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                              IM_COL32_WHITE);
    draw_texture(*found->second.texture, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    tooltip(block.text());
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

void draw_block(const MarkdownBlock& block, const LessonPictures& pictures) {
    const float left = px(indent) * static_cast<float>(block.level);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    if (block.kind == MarkdownBlock::Kind::Paragraph || block.kind == MarkdownBlock::Kind::Quote ||
        block.kind == MarkdownBlock::Kind::Table || block.kind == MarkdownBlock::Kind::Picture)
        draw_text({corner.x + left - px(indent), corner.y}, block.marker, colour::dim);
    switch (block.kind) {
        case MarkdownBlock::Kind::Heading: draw_heading(block); break;
        case MarkdownBlock::Kind::Paragraph: draw_paragraph(block, left); break;
        case MarkdownBlock::Kind::Code: draw_code(block.text()); break;
        case MarkdownBlock::Kind::Model: draw_model(block.text()); break;
        case MarkdownBlock::Kind::Warp: break;
        case MarkdownBlock::Kind::Table:
        case MarkdownBlock::Kind::Picture:
            ImGui::SetCursorScreenPos({corner.x + left, corner.y});
            ImGui::BeginGroup();
            block.kind == MarkdownBlock::Kind::Table ? draw_table(block.table)
                                                     : draw_picture(block, pictures);
            ImGui::EndGroup();
            break;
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
