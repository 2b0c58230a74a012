#include <algorithm>
#include <filesystem>

#include "catalogue/catalogue_files.hpp"
#include "gui/explore/explore.hpp"
#include "gui/lesson/progress_view.hpp"
#include "gui/start/dialog_frame.hpp"
#include "gui/start/start.hpp"
#include "gui/widgets/line_field.hpp"
#include "lessons/lesson.hpp"

namespace cleave::ui {
namespace {

using Item = NewDialog::Item;

std::vector<Item> gallery_items(const Catalogue& catalogue) {
    std::vector<Item> items;
    const std::string list = catalogue.read(fmt::format("{}assets/editor/starters.txt", built_in_prefix));
    for (const std::string_view line : split(list, "\r\n")) {
        if (line.starts_with('#')) continue;
        const Strings fields = strings_of(split(line, "|"), trimmed);
        items.push_back({"Start your own", fields.at(1), fields.at(0), fields.at(2), true});
    }
    const auto add = [&](const std::string& section, const Strings& names) {
        for (const std::string& name : names) items.push_back({section, name, name});
    };
    add("Demos", catalogue.demo_names());
    add("Library", catalogue.stage_names());
    add("Puzzles", puzzle_names(catalogue));
    add("Lessons", lesson_names(catalogue));
    return items;
}

std::vector<Item*> matching_items(NewDialog& dialog) {
    const std::string sought = lower_case(trimmed(dialog.search.text()));
    std::vector<Item*> matching;
    for (Item& item : dialog.items)
        if (lower_case(item.section + ' ' + item.label + ' ' + item.name).find(sought) != std::string::npos)
            matching.push_back(&item);
    dialog.selected = std::min(dialog.selected, std::max<std::size_t>(1, matching.size()) - 1);
    return matching;
}

/// Returns each item's row and column. A section starts a new row.
std::vector<std::pair<std::size_t, std::size_t>> grid_places(const std::vector<Item*>& items,
                                                             std::size_t columns) {
    std::vector<std::pair<std::size_t, std::size_t>> places;
    for (std::size_t i = 0, row = 0, column = 0; i < items.size(); ++i, ++column) {
        if (i > 0 && (column == columns || items[i]->section != items[i - 1]->section))
            std::tie(row, column) = std::pair(row + 1, 0);
        places.emplace_back(row, column);
    }
    return places;
}

void move_selection(NewDialog& dialog, const std::string& key) {
    const auto places = grid_places(matching_items(dialog), dialog.columns);
    if (places.empty()) return;
    const auto [row, column] = places[dialog.selected];
    if (key == "Left" && dialog.selected > 0) --dialog.selected;
    if (key == "Right") ++dialog.selected;
    if ((key == "Up" && row > 0) || (key == "Down" && row < places.back().first))
        dialog.selected =
            std::ranges::upper_bound(places, std::pair(key == "Up" ? row - 1 : row + 1, column)) -
            places.begin() - 1;
}

/// Returns where a starter's file will go. Without a typed name, it gets one that is free.
std::string new_file_path(const PanelContent& content, const NewDialog& dialog, const Item& starter) {
    const std::filesystem::path folder = folder_for_new_files(content.pipeline);
    const std::string typed = expand_home(std::string(trimmed(dialog.file_name.text()))),
                      extension = suffix_of(starter.name);
    if (!typed.empty())
        return (folder /
                (suffix_of(typed) == extension || suffix_of(typed) == ".h" ? typed : typed + extension))
            .generic_string();
    return unused_path(
        folder / (extension == ".cl" ? "my_" + starter.name : "my_chain.toml"),
        [&](const std::string& path) { return content.code.files.by_key().contains(source_key(path)); });
}

bool can_add(const Item& item) {
    return item.is_starter ? suffix_of(item.name) == ".cl" : item.section == "Library";
}

void begin_with(const Item& item, bool adds, const PanelContent& content, LayoutState& layout,
                Actions& actions) {
    if (item.is_starter) {
        const std::string path = new_file_path(content, *layout.new_dialog, item);
        if (std::error_code ignored; std::filesystem::exists(path, ignored) ||
                                     content.code.files.by_key().contains(source_key(path))) {
            layout.new_dialog->problem = path + " exists already. Choose another name.";
            layout.new_dialog->is_naming = true;
            return;
        }
        actions.emplace_back(NewFile{
            suffix_of(path) == ".h" ? "" : std::filesystem::path(item.name).stem().string(), path, adds});
    } else if (adds) {
        actions.emplace_back(edit::Add{item.name});
    } else {
        actions.emplace_back(OpenPipeline{item.name, true});
        layout.lesson_shown = true;
        layout.focus = Focus::Picture;
    }
    layout.new_dialog.reset();
}

std::string thumbnail_name(const Item& item) {
    return item.is_starter ? "starter:" + item.name : item.name;
}

void gallery_tile(const PanelContent& content, const Item& item, bool is_selected) {
    const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax(),
                 picture_low{low.x + px(4), low.y + px(4)},
                 picture_high{high.x - px(4), high.y - ImGui::GetTextLineHeight() - px(8)};
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    if (is_selected || ImGui::IsItemHovered())
        canvas->AddRectFilled(low, high, is_selected ? colour::accent : colour::hovered, px(5));
    canvas->AddRectFilled(picture_low, picture_high, colour::well);
    const auto& thumbnails = content.explore_results.gallery;
    if (const auto found = thumbnails.find(thumbnail_name(item)); found != thumbnails.end())
        draw_thumbnail(found->second, picture_low, picture_high);
    if (item.section == "Puzzles" || item.section == "Lessons")
        progress_badge(content, item.name, {picture_high.x - px(2), picture_low.y + px(2)});
    const std::string label = shortened(item.label, picture_high.x - picture_low.x);
    draw_text({(low.x + high.x - text_width(label)) / 2, picture_high.y + px(4)}, label);
}

/// Draws the tiles, and adds those in view to `visible`. Returns whether one was double-clicked.
bool gallery_grid(const PanelContent& content, NewDialog& dialog, const std::vector<Item*>& items,
                  Strings& visible) {
    const float available = ImGui::GetContentRegionAvail().x;
    dialog.columns = std::max<std::size_t>(1, static_cast<std::size_t>(available / px(120)));
    const float width = std::floor(available / static_cast<float>(dialog.columns));
    const auto places = grid_places(items, dialog.columns);
    bool opens = false;
    if (items.empty()) text("Nothing has that name.", colour::dim);
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i == 0 || items[i]->section != items[i - 1]->section) bold(items[i]->section);
        if (places[i].second > 0) ImGui::SameLine(0, 0);
        const ScopedId id(items[i]->section + items[i]->name);
        ImGui::InvisibleButton("tile",
                               {width, std::round(width * 0.6f) + ImGui::GetTextLineHeight() + px(8)});
        if (ImGui::IsItemActivated()) {
            opens = dialog.selected == i && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
            dialog.selected = i;
        }
        if (dialog.selected == i && std::exchange(dialog.follows_selection, false)) ImGui::SetScrollHereY();
        if (!ImGui::IsItemVisible()) continue;
        visible.push_back(thumbnail_name(*items[i]));
        gallery_tile(content, *items[i], dialog.selected == i);
    }
    return opens;
}

const std::string& about(Item& item, const Catalogue& catalogue) {
    if (item.about.empty()) item.about = catalogue.open(item.name).about;
    return item.about;
}

}  // namespace

void begin_new(const PanelContent& content, LayoutState& layout) {
    layout.new_dialog = {gallery_items(content.catalogue)};
}

void handle_new_key(const Key& key, const PanelContent& content, LayoutState& layout, Actions& actions) {
    NewDialog& dialog = *layout.new_dialog;
    const std::vector<Item*> items = matching_items(dialog);
    dialog.problem.clear();
    dialog.follows_selection = true;
    if (key.name == "Escape") {
        layout.new_dialog.reset();
    } else if (key.name.ends_with("Enter") && !items.empty()) {
        const Item item = *items[dialog.selected];
        begin_with(item, key.name == "Shift+Enter" && can_add(item), content, layout, actions);
    } else if (key.name.ends_with("Tab")) {
        dialog.is_naming = !dialog.is_naming && !items.empty() && items[dialog.selected]->is_starter;
    } else if (is_in_word_list(key.name, dialog.is_naming ? "Up Down" : "Up Down Left Right")) {
        move_selection(dialog, key.name);
    } else if (edit_line(dialog.is_naming ? dialog.file_name : dialog.search, key) && !dialog.is_naming) {
        // A whole name wins over a longer one that comes earlier.
        const std::vector<Item*> found = matching_items(dialog);
        const auto exact = std::ranges::find(found, dialog.search.text(), &Item::name);
        dialog.selected = exact != found.end() ? exact - found.begin() : 0;
    }
}

Strings new_dialog(const PanelContent& content, LayoutState& layout, Actions& actions) {
    NewDialog& dialog = *layout.new_dialog;
    const DialogFrame frame("new", {900, 620});
    ImGui::AlignTextToFramePadding();
    bold("New");
    ImGui::SameLine(0, px(16));
    if (line_field(dialog.search, "Search", ImGui::GetContentRegionAvail().x, !dialog.is_naming))
        dialog.is_naming = false;
    ImGui::Separator();
    const std::vector<Item*> items = matching_items(dialog);
    Strings visible;
    ImGui::BeginChild("gallery", {0, -2 * ImGui::GetFrameHeightWithSpacing() - px(4)}, false,
                      ImGuiWindowFlags_AlwaysVerticalScrollbar);
    bool opens = gallery_grid(content, dialog, items, visible), adds = false;
    ImGui::EndChild();
    ImGui::Separator();

    Item* item = items.empty() ? nullptr : items[dialog.selected];
    const std::string words =
        item == nullptr || !dialog.problem.empty() ? dialog.problem : about(*item, content.catalogue);
    text(shortened(words, ImGui::GetContentRegionAvail().x),
         dialog.problem.empty() ? colour::text : colour::warning);
    tooltip(words);
    const float button = px(72), wide_button = px(104), buttons = 2 * button + wide_button + px(8);
    dialog.is_naming = dialog.is_naming && item != nullptr && item->is_starter;
    if (item != nullptr && item->is_starter) {
        const std::string hint =
            std::filesystem::path(new_file_path(content, dialog, *item)).filename().string() +
            "  (Tab, to name it)";
        if (line_field(dialog.file_name, hint, ImGui::GetContentRegionAvail().x - buttons - px(12),
                       dialog.is_naming))
            dialog.is_naming = true;
    } else {
        ImGui::Dummy({});
    }
    align_right(buttons);
    if (item != nullptr && can_add(*item)) {
        adds = chip("Add to chain", false, wide_button);
        tooltip("Shift+Enter: add it at the end of the open chain");
    } else {
        ImGui::Dummy({wide_button, 0});
    }
    ImGui::SameLine(0, px(4));
    opens = chip(item != nullptr && item->is_starter ? "Create" : "Open", item != nullptr, button) || opens;
    ImGui::SameLine(0, px(4));
    if (chip("Cancel", false, button))
        layout.new_dialog.reset();
    else if (item != nullptr && (opens || adds))
        begin_with(Item(*item), adds, content, layout, actions);
    // A demo's thumbnail takes seconds to render, and the others should not wait for it.
    std::ranges::stable_partition(visible, [&](const std::string& name) {
        return std::ranges::count(content.catalogue.demo_names(), name) == 0;
    });
    return visible;
}

}  // namespace cleave::ui
