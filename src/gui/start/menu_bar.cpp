#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "gui/code/code.hpp"
#include "gui/panels/panels.hpp"
#include "gui/start/start.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

/// One row of a menu. Most rows stand for a key, so that a menu can never do something else than its key.
struct MenuEntry {
    /// Says where the key goes. A key such as Ctrl+Z means one thing in the editor, and another outside it.
    enum Target { Focused, Code, Window };

    std::string label;  ///< An empty label draws a line.
    std::string key;
    Target target = Window;
    std::optional<Action> action;  ///< A row without a key has this instead.
    std::string help;
};
using Menu = std::vector<MenuEntry>;

constexpr std::array<std::string_view, 6> menu_titles{"File", "Edit", "Code", "View", "Run", "Help"};

Menu file_menu(const PanelContent& content, const MenuState& state) {
    Menu menu{{"New…", "Ctrl+N"}, {"Open…", "Ctrl+O"}};
    for (const CameraDevice& camera : state.cameras)
        menu.push_back({.label = "Camera: " + camera.label, .action = OpenCamera{camera.path}});
    if (state.cameras.empty())
        menu.push_back({.label = "Test camera",
                        .action = OpenCamera{"test"},
                        .help = "No camera is plugged in. This plays a moving pattern."});
    if (!content.recent_files.empty()) menu.emplace_back();
    for (const std::string& path : content.recent_files)
        menu.push_back({.label = std::filesystem::path(path).filename().string(),
                        .action = OpenFile{path},
                        .help = path});
    menu.insert(menu.end(), {{},
                             {"Save the chain and its code", "Ctrl+S"},
                             {"Save the chain as…", "Ctrl+Shift+S"},
                             {"Export…", "Ctrl+E"}});
    if (content.simulation) menu.push_back({"Save a checkpoint…", "Ctrl+Shift+K"});
    menu.insert(menu.end(), {{"Read the files again", "F5"}, {}, {"Quit", "Ctrl+Q"}});
    return menu;
}

Menu entries_of(const PanelContent& content, const MenuState& state) {
    using enum MenuEntry::Target;
    switch (state.menu) {
        case 0: return file_menu(content, state);
        case 1:
            return {{"Undo", "Ctrl+Z", Focused},
                    {"Redo", "Ctrl+Y", Focused},
                    {},
                    {"Cut", "Ctrl+X", Code},
                    {"Copy", "Ctrl+C", Code},
                    {"Paste", "Ctrl+V", Code},
                    {"Select all", "Ctrl+A", Code},
                    {},
                    {"Find…", "Ctrl+F"},
                    {"Find next", "F3"},
                    {"Replace…", "Ctrl+H"},
                    {"Go to line…", "Ctrl+G"}};
        case 2:
            return {{"Edit the code", "Ctrl+K"},
                    {"Next file", "Ctrl+PageDown"},
                    {"Next problem", "F8"},
                    {},
                    {"Complete the name", "Ctrl+Space"},
                    {"Comment out, or back in", "Ctrl+/"},
                    {"Make the number a slider", "Ctrl+L"},
                    {},
                    {"Values beside the lines", "Ctrl+I"},
                    {"Show the variable as a picture", "Ctrl+P"},
                    {"Copy the console", "Ctrl+Shift+C"},
                    {},
                    {"Save this file", "Ctrl+S", Code},
                    {"Save this file as…", "Ctrl+Shift+S", Code},
                    {"Discard its edits", "Ctrl+Shift+D"},
                    {"Close the editor", "Ctrl+W"}};
        case 3:
            return {{"Graph and exploring", "e"},
                    {"Instruments", "t"},
                    {"Watch a warp", "]"},
                    {"Inspector", "i"},
                    {"Generated source", "s"},
                    {"Numbers", "u"},
                    {},
                    {"Fit the picture", "f"},
                    {"Actual size", "Ctrl+0"},
                    {"Wipe", "w"},
                    {"Difference", "d"},
                    {},
                    {"Larger text", "Ctrl+="},
                    {"Smaller text", "Ctrl+-"},
                    {"Hide the panels", "Ctrl+B"},
                    {"Full-screen show", "F11"}};
        case 4:
            return {{content.paused ? "Play" : "Pause", " "},
                    {"One step", "."},
                    {"Start again", "r"},
                    {},
                    {"Next variant", "v"},
                    {"Next preset", "o"},
                    {"Next device", "g"},
                    {"Race the next device", "x"}};
        default: return {{"Keys", "?"}, {"Move the keyboard to the next panel", "F6"}, {"Lessons", "l"}};
    }
}

std::string key_label(const std::string& key) {
    return key == " "        ? "Space"
           : key.size() == 1 ? std::string(1, static_cast<char>(std::toupper(key[0])))
                             : key;
}

std::optional<Key> choose(const MenuEntry& entry, LayoutState& layout, Actions& actions) {
    layout.menu.reset();
    if (entry.action) actions.push_back(*entry.action);
    if (entry.target == MenuEntry::Code) focus_code(layout);
    if (entry.target == MenuEntry::Window) layout.focus = Focus::Picture;
    return entry.action ? std::nullopt : std::optional(Key{entry.key});
}

void show_menu(LayoutState& layout, std::size_t menu, std::optional<std::size_t> row) {
    layout.menu = {menu, row, menu == 0 ? list_cameras() : std::vector<CameraDevice>{}};
}

std::optional<Key> menu_rows(const PanelContent& content, LayoutState& layout, ImVec2 corner, bool is_by_bar,
                             Actions& actions) {
    const Menu menu = entries_of(content, *layout.menu);
    const float row = ImGui::GetFrameHeight() + px(2), line = px(7), inset = px(4);
    ImVec2 size{px(180), 2 * inset};
    for (const MenuEntry& entry : menu) {
        size.x = std::max(
            size.x, std::min(px(300), text_width(entry.label)) + text_width(key_label(entry.key)) + px(56));
        size.y += entry.label.empty() ? line : row;
    }
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {inset, inset});
    const FloatingPane pane("menu", {std::max(0.0f, std::min(corner.x, window.x - size.x)), corner.y},
                            {size.x, std::min(size.y + 1, window.y - corner.y)}, ImGuiWindowFlags_NoNav);
    ImGui::PopStyleVar();
    const bool has_mouse_moved = ImGui::GetIO().MouseDelta.x != 0 || ImGui::GetIO().MouseDelta.y != 0;
    const MenuEntry* chosen = nullptr;
    for (std::size_t i = 0; i < menu.size(); ++i) {
        const ScopedId id(std::to_string(i));
        const bool is_clicked = ImGui::InvisibleButton(
            "row", {ImGui::GetContentRegionAvail().x, menu[i].label.empty() ? line : row});
        const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
        tooltip(menu[i].help);
        if (i + 1 < menu.size()) ImGui::SetCursorScreenPos({low.x, high.y});
        if (menu[i].label.empty()) {
            ImGui::GetWindowDrawList()->AddRectFilled({low.x, low.y + px(3)}, {high.x, low.y + px(4)},
                                                      colour::border);
            continue;
        }
        if (is_clicked) chosen = &menu[i];
        if (ImGui::IsItemHovered() && has_mouse_moved) layout.menu->row = i;
        if (layout.menu->row == i)
            ImGui::GetWindowDrawList()->AddRectFilled(low, high, colour::accent_faint, px(4));
        if (layout.menu->row == i && !ImGui::IsWindowHovered()) ImGui::SetScrollHereY();
        const std::string key = key_label(menu[i].key);
        draw_text({low.x + px(8), low.y + px(3)}, shortened(menu[i].label, px(300)));
        draw_text({high.x - px(8) - text_width(key), low.y + px(3)}, key, colour::dim);
    }
    if (chosen != nullptr) return choose(*chosen, layout, actions);
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !is_by_bar &&
        !ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem))
        layout.menu.reset();
    return std::nullopt;
}

}  // namespace

void open_menu_bar(LayoutState& layout) {
    layout.panels_shown = true;
    show_menu(layout, 0, 0);
}

std::optional<Key> handle_menu_key(const Key& key, const PanelContent& content, LayoutState& layout,
                                   Actions& actions) {
    MenuState& state = *layout.menu;
    const Menu menu = entries_of(content, state);
    if (key.name == "Left" || key.name == "Right") {
        show_menu(layout,
                  (state.menu + (key.name == "Left" ? menu_titles.size() - 1 : 1)) % menu_titles.size(), 0);
    } else if (key.name == "Up" || key.name == "Down") {
        const bool is_up = key.name == "Up";
        do
            state.row = (state.row.value_or(is_up ? 0 : menu.size() - 1) + (is_up ? menu.size() - 1 : 1)) %
                        menu.size();
        while (menu[*state.row].label.empty());
    } else if ((key.name == "Enter" || key.name == " ") && state.row && *state.row < menu.size()) {
        return choose(menu[*state.row], layout, actions);
    } else if (key.text.empty()) {
        layout.menu.reset();
        if (key.name.starts_with("Ctrl+")) return key;
    }
    return std::nullopt;
}

std::optional<Key> menu_bar(const PanelContent& content, LayoutState& layout, Actions& actions) {
    const float width = ImGui::GetIO().DisplaySize.x, height = px(menu_bar_height);
    float menu_left = 0;
    bool is_over_title = false;
    {
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(4), px(5)});
        const Pane pane("menu bar", {0, 0}, {width, height}, fixed_pane | ImGuiWindowFlags_NoBackground);
        ImGui::PopStyleVar();
        ImGui::GetBackgroundDrawList()->AddRectFilled({0, height - px(1)}, {width, height}, colour::border);
        for (std::size_t i = 0; i < menu_titles.size(); ++i) {
            const std::string_view title = menu_titles.at(i);
            const ScopedId id(title);
            if (i > 0) ImGui::SameLine(0, 0);
            const bool is_pressed = ImGui::InvisibleButton(
                           "title", {text_width(title) + px(16), ImGui::GetFrameHeight()},
                           ImGuiButtonFlags_PressedOnClick),
                       is_hovered = ImGui::IsItemHovered(), was_open = layout.menu && layout.menu->menu == i;
            if (is_pressed && was_open) layout.menu.reset();
            if (!was_open && (is_pressed || (is_hovered && layout.menu && ImGui::GetIO().MouseDelta.x != 0)))
                show_menu(layout, i, std::nullopt);
            const ImVec2 low = ImGui::GetItemRectMin();
            if (was_open || is_hovered)
                ImGui::GetWindowDrawList()->AddRectFilled(
                    low, ImGui::GetItemRectMax(), was_open ? colour::accent_faint : colour::hovered, px(4));
            draw_text({low.x + px(8), low.y + px(2)}, title);
            if (layout.menu && layout.menu->menu == i) menu_left = low.x;
            is_over_title = is_over_title || is_hovered;
        }
        bar_buttons(content, layout, actions);
    }
    return layout.menu ? menu_rows(content, layout, {menu_left, height}, is_over_title, actions)
                       : std::nullopt;
}

}  // namespace cleave::ui
