#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "editor/text_editor.hpp"

namespace cleave {

/// What the keys of an editor need from the window around it.
struct TextKeyContext {
    std::function<std::string()> read_clipboard;
    std::function<void(const std::string&)> write_clipboard;
    int page_lines = 20;
    bool is_one_line = false;  ///< The editor is a field, so it leaves Enter, Tab, Up and Down to others.
    bool is_read_only = false;
};

/// Does what a key such as "Ctrl+Shift+Left" usually does in an editor. Returns whether it is such a key.
bool apply_text_key(TextEditor& editor, std::string_view key, const TextKeyContext& context);

}  // namespace cleave
