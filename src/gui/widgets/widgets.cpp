#include "gui/widgets/widgets.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

namespace cleave::ui {

bool was_key_pressed(ImGuiKey key) {
#if IMGUI_VERSION_NUM < 18700
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key));
#else
    return ImGui::IsKeyPressed(key);
#endif
}

Pane::Pane(const char* name, ImVec2 position, ImVec2 size, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(position);
    ImGui::SetNextWindowSize(size);
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoSavedSettings | ImGuiWindowFlags_NoFocusOnAppearing);
}

FloatingPane::FloatingPane(const char* name, ImVec2 position, ImVec2 size, ImGuiWindowFlags flags) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ImGui::GetStyle().PopupRounding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    pane_.emplace(name, position, size, flags);
    ImGui::PopStyleVar(2);
    ImGui::BringWindowToDisplayFront(ImGui::GetCurrentWindow());
}

void begin_scrolling_part(const char* name, ImVec2 size, ImGuiWindowFlags flags) {
#if IMGUI_VERSION_NUM < 19090
    ImGui::BeginChild(name, size, false, flags | ImGuiWindowFlags_NavFlattened);
#else
    ImGui::BeginChild(name, size, ImGuiChildFlags_NavFlattened, flags);
#endif
}

bool begin_framed_part(const char* name, ImVec2 size) {
    constexpr ImGuiWindowFlags flags = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
#if IMGUI_VERSION_NUM < 19110
    return ImGui::BeginChild(name, size, true, flags | ImGuiWindowFlags_NavFlattened);
#else
    return ImGui::BeginChild(name, size, ImGuiChildFlags_Borders | ImGuiChildFlags_NavFlattened, flags);
#endif
}

float text_width(std::string_view text) {
    return ImGui::CalcTextSize(text.data(), text.data() + text.size()).x;
}

std::string shortened(std::string_view text, float width) {
    if (text_width(text) <= width) return std::string(text);
    const char* end = text.data();
    ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), std::max(1.0f, width - text_width("…")), 0,
                                    text.data(), text.data() + text.size(), &end);
    return std::string(text.data(), end) + "…";
}

void text(std::string_view text, ImU32 colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::TextUnformatted(text.empty() ? "" : text.data(),
                           text.empty() ? nullptr : text.data() + text.size());
    ImGui::PopStyleColor();
}

void wrapped_text(std::string_view words, ImU32 colour) {
    ImGui::PushTextWrapPos(0);
    text(words, colour);
    ImGui::PopTextWrapPos();
}

void align_right(float width) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - width);
}

void text_at_right(std::string_view words, float inset, ImU32 colour) {
    align_right(inset + text_width(words));
    text(words, colour);
}

void bold(std::string_view words, ImU32 colour) {
    const ScopedFont face(FontFace::Bold);
    text(words, colour);
}

bool quiet_button(std::string_view label, float width, std::string_view help, bool enabled,
                  bool highlighted) {
    const ScopedId id(help);
    const bool pressed = blank_button("quiet", {width, ImGui::GetTextLineHeight()});
    const ImVec2 low = ImGui::GetItemRectMin();
    const bool hovered = enabled && ImGui::IsItemHovered();
    if (hovered || highlighted)
        ImGui::GetWindowDrawList()->AddRectFilled(
            low, ImGui::GetItemRectMax(), highlighted ? colour::accent_faint : colour::hovered, px(4));
    draw_text({low.x + (width - text_width(label)) / 2, low.y}, label,
              !enabled                 ? colour::faint
              : hovered || highlighted ? colour::text
                                       : colour::dim);
    tooltip(help);
    return pressed && enabled;
}

bool text_field(std::string& words) {
    constexpr std::size_t spare_capacity = 4096;
    std::string buffer = words;
    buffer.resize(words.size() + spare_capacity);
    ImGui::InputText("##text", buffer.data(), buffer.size(), ImGuiInputTextFlags_AutoSelectAll);
    words = buffer.substr(0, buffer.find('\0'));
    return ImGui::IsItemDeactivated() && was_key_pressed(ImGuiKey_Enter);
}

void tooltip(std::string_view words) {
    if (!words.empty() && ImGui::IsItemHovered() && !ImGui::IsAnyItemActive()) show_tooltip(words);
}

void show_tooltip(std::string_view words) {
    const ScopedFont sans(FontFace::Sans);
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(px(360));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void swatch(ImU32 colour) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float side = px(9), top = corner.y + std::round((ImGui::GetTextLineHeight() - side) / 2);
    ImGui::GetWindowDrawList()->AddRectFilled({corner.x, top}, {corner.x + side, top + side}, colour, px(2));
    ImGui::Dummy({side, ImGui::GetTextLineHeight()});
    ImGui::SameLine();
}

bool blank_button(const char* id, ImVec2 size) {
#if IMGUI_VERSION_NUM < 19140
    return ImGui::InvisibleButton(id, size);
#else
    return ImGui::InvisibleButton(id, size, ImGuiButtonFlags_EnableNav);
#endif
}

bool chip(std::string_view label, bool chosen, float width, ImU32 mark) {
    const ImGuiStyle& style = ImGui::GetStyle();
    if (width <= 0) width = text_width(label) + 2 * style.FramePadding.x;
    const ScopedId id(label);
    const bool pressed = blank_button("chip", {width, ImGui::GetFrameHeight()});
    const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    canvas->AddRectFilled(low, high,
                          chosen                   ? colour::accent
                          : ImGui::IsItemHovered() ? colour::hovered
                                                   : colour::field,
                          style.FrameRounding);
    if (mark != 0)
        canvas->AddRectFilled({low.x + px(4), high.y + px(2)}, {high.x - px(4), high.y + px(4)}, mark);
    const std::string shown = shortened(label, width - px(4));
    draw_text({low.x + (width - text_width(shown)) / 2, low.y + style.FramePadding.y}, shown, colour::text);
    return pressed;
}

bool row_label(std::string_view label, std::string_view help) {
    const float start = ImGui::GetCursorPosX(),
                width = std::clamp(text_width(label) + px(8), px(76), px(124));
    ImGui::AlignTextToFramePadding();
    text(shortened(label, width - px(4)), colour::dim);
    const bool double_clicked = ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    tooltip(help);
    ImGui::SameLine(start + width);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    return double_clicked;
}

bool menu_item(std::string_view label, bool chosen, float width) {
    const ScopedId id(label);
    const bool picked = ImGui::Selectable("##item", chosen, 0, {width, 0});
    ImGui::SameLine(ImGui::GetStyle().WindowPadding.x);
    text(label);
    return picked;
}

void same_line_if_fits(float width, float gap) {
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    if (ImGui::GetItemRectMax().x + gap + width <= right) ImGui::SameLine(0, gap);
}

void draw_text(ImVec2 at, std::string_view text, ImU32 colour) {
    ImGui::GetWindowDrawList()->AddText({std::round(at.x), std::round(at.y)}, colour, text.data(),
                                        text.data() + text.size());
}

void code_line(std::string_view line) {
    const std::size_t comment = line.starts_with("#line") ? 0 : std::min(line.find("//"), line.size());
    text(line.substr(0, comment),
         line.starts_with("kernel ") || line.starts_with("stage ") ? colour::warning : colour::text);
    ImGui::SameLine(0, 0);
    text(line.substr(comment), colour::dim);
}

void tag(std::string_view label, ImVec2 at) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        at, {at.x + text_width(label) + px(12), at.y + ImGui::GetFrameHeight()}, colour::panel, px(5));
    draw_text({at.x + px(6), at.y + px(2)}, label);
}

std::optional<std::size_t> drop_down(const Strings& labels, std::size_t chosen) {
    std::optional<std::size_t> picked;
    const ImVec2 corner = ImGui::GetCursorScreenPos(), padding = ImGui::GetStyle().FramePadding;
    const float available = ImGui::CalcItemWidth() - ImGui::GetFrameHeight() - padding.x;
    if (ImGui::BeginCombo("##choices", nullptr, ImGuiComboFlags_HeightLarge)) {
        for (std::size_t i = 0; i < labels.size(); ++i) {
            const ScopedId id(std::to_string(i));
            if (ImGui::Selectable("##choice", i == chosen)) picked = i;
            ImGui::SameLine(padding.x);
            text(labels[i]);
        }
        ImGui::EndCombo();
    }
    if (chosen < labels.size())
        draw_text({corner.x + padding.x, corner.y + padding.y}, shortened(labels[chosen], available),
                  colour::text);
    return picked;
}

std::optional<std::size_t> switcher(const Strings& labels, std::size_t chosen) {
    const auto count = static_cast<float>(labels.size());
    const float gap = px(4),
                width = std::floor((ImGui::GetContentRegionAvail().x - gap * (count - 1)) / count);
    if (labels.size() > 4 || std::ranges::any_of(labels, [&](const std::string& label) {
            return text_width(label) + gap > width;
        }))
        return drop_down(labels, chosen);
    std::optional<std::size_t> picked;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        const ScopedId id(std::to_string(i));
        if (i > 0) ImGui::SameLine(0, gap);
        if (chip(labels[i], i == chosen, width)) picked = i;
    }
    return picked;
}

}  // namespace cleave::ui
