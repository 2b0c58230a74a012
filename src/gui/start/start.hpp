#pragma once

#include <imgui.h>

#include "display/window.hpp"
#include "gui/actions.hpp"
#include "gui/layout_state.hpp"
#include "gui/panel_content.hpp"

// This header declares the ways to begin work: the menu bar, the file browser and the gallery. Each takes all
// the keys while it is open.
namespace cleave::ui {

inline constexpr float menu_bar_height = 32;

/// Opens the first menu, for choosing by keyboard.
void open_menu_bar(LayoutState& layout);
/// These return the key that a chosen entry stands for, which the caller must then handle.
std::optional<Key> handle_menu_key(const Key& key, const PanelContent& content, LayoutState& layout,
                                   Actions& actions);
std::optional<Key> menu_bar(const PanelContent& content, LayoutState& layout, Actions& actions);

void begin_open(const PanelContent& content, LayoutState& layout);
void handle_open_key(const Key& key, LayoutState& layout, Actions& actions);
void open_dialog(const PanelContent& content, LayoutState& layout, Actions& actions);

void begin_new(const PanelContent& content, LayoutState& layout);
void handle_new_key(const Key& key, const PanelContent& content, LayoutState& layout, Actions& actions);
/// Returns the names of the thumbnails that are in view.
Strings new_dialog(const PanelContent& content, LayoutState& layout, Actions& actions);

}  // namespace cleave::ui
