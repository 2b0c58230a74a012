#include "gui/widgets/line_field.hpp"

#include <algorithm>

#include "gui/widgets/widgets.hpp"

namespace cleave::ui {

TextKeyContext clipboard_context() {
    const auto read = [] {
        const char* text = ImGui::GetClipboardText();
        return std::string(text != nullptr ? text : "");
    };
    return {read, [](const std::string& text) { ImGui::SetClipboardText(text.c_str()); }};
}

bool edit_line(TextEditor& field, const Key& key) {
    TextKeyContext context = clipboard_context();
    context.is_one_line = true;
    if (key.text.empty()) return apply_text_key(field, key.name, context);
    field.type(key.text);
    return true;
}

bool line_field(TextEditor& field, std::string_view hint, float width, bool has_focus) {
    const ScopedId id(hint);
    ImGui::InvisibleButton("field", {std::max(1.0f, width), ImGui::GetFrameHeight()});
    const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax(),
                 padding = ImGui::GetStyle().FramePadding;
    const auto width_to = [&](std::size_t offset) {
        return offset == 0 ? 0 : text_width(field.buffer().view({0, offset}));
    };
    const float left = low.x + padding.x - std::max(0.0f, width_to(field.caret()) + 2 * padding.x - width);
    if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
    if (ImGui::IsItemActive()) {
        std::size_t offset = 0;
        while (offset < field.text().size() && left + width_to(offset) + px(3) < ImGui::GetMousePos().x)
            offset = field.buffer().after(offset);
        if (ImGui::IsItemActivated() || ImGui::IsMouseDragging(ImGuiMouseButton_Left))
            field.move_to(offset, !ImGui::IsItemActivated());
        if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) field.select_all();
    }

    ImDrawList* canvas = ImGui::GetWindowDrawList();
    canvas->AddRectFilled(low, high, colour::field, ImGui::GetStyle().FrameRounding);
    if (has_focus) canvas->AddRect(low, high, colour::accent, ImGui::GetStyle().FrameRounding);
    canvas->PushClipRect({low.x + px(2), low.y}, {high.x - px(2), high.y}, true);
    const auto fill = [&](float from, float to, ImU32 colour) {
        canvas->AddRectFilled({left + from, low.y + padding.y}, {left + to, high.y - padding.y}, colour);
    };
    if (has_focus)
        fill(width_to(field.selection().begin), width_to(field.selection().end), colour::accent_faint);
    draw_text({left, low.y + padding.y}, field.text().empty() ? hint : field.text(),
              field.text().empty() ? colour::dim : colour::text);
    if (has_focus) fill(width_to(field.caret()), width_to(field.caret()) + px(1), colour::text);
    canvas->PopClipRect();
    return ImGui::IsItemActivated();
}

}  // namespace cleave::ui
