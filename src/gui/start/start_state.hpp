#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "editor/text_editor.hpp"
#include "session/folder_listing.hpp"

namespace cleave::ui {

/// MenuState describes the menu that is open.
struct MenuState {
    std::size_t menu = 0;
    std::optional<std::size_t> row;  ///< This is the row that Enter would choose.
    std::vector<CameraDevice> cameras;
};

/// OpenDialog is what the file browser remembers while it is open.
struct OpenDialog {
    std::filesystem::path folder;
    TextEditor typed;                     ///< This is a path, or a part of a name to look for.
    FolderListing listing;                ///< This is of `folder`, or of the folder that has been typed.
    std::optional<std::size_t> selected;  ///< It is empty until the user moves in the list.
    bool follows_selection = true;
    std::string problem;
};

/// NewDialog is what the gallery remembers while it is open.
struct NewDialog {
    /// One starter, or one built-in thing to open.
    struct Item {
        std::string section, label;
        std::string name;   ///< This is a pipeline's name, or a starter's file.
        std::string about;  ///< This is read when the item is first selected.
        bool is_starter = false;
    };

    std::vector<Item> items;
    TextEditor search, file_name;
    bool is_naming = false;  ///< The keys go to `file_name` instead of `search`.
    std::size_t selected = 0, columns = 1;
    bool follows_selection = false;
    std::string problem;
};

}  // namespace cleave::ui
