#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "core/numbered_name.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/numbers.hpp"
#include "gui/widgets/widgets.hpp"

// This file has the dialogs that ask for the name of a file to write.
namespace cleave::ui {
namespace {

namespace fs = std::filesystem;

enum class DialogAnswer { None, Write, Cancel };

/// The dialogs share one ImGui window, which does not appear anew if one opens right after another has
/// closed. So that window remembers whether its last question was answered.
bool& was_answered() {
    return *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("was answered"));
}

/// Draws a title and a text field for a file's name. Returns whether Enter was pressed.
bool name_field(std::string_view title, std::string& typed) {
    bold(title);
    if (std::exchange(was_answered(), false) || ImGui::IsWindowAppearing()) {
        ImGui::SetWindowFocus();
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-1);
    return text_field(typed);
}

/// Draws the Save and Cancel buttons. Enter saves only a new file, so that replacing one takes a click.
DialogAnswer dialog_buttons(const fs::path& path, bool entered) {
    std::error_code ignored;
    const bool exists = fs::exists(path, ignored) || !NumberedName(path.string()).files().empty();
    const float button = px(72), available = ImGui::GetContentRegionAvail().x - 2 * button - px(12);
    ImGui::AlignTextToFramePadding();
    if (exists)
        text("That file exists", colour::warning);
    else
        text(shortened("In " + fs::absolute(path, ignored).parent_path().string(), available), colour::dim);
    align_right(2 * button + px(4));
    const bool writes = chip(exists ? "Replace" : "Save", true, button) || (entered && !exists);
    ImGui::SameLine(0, px(4));
    const bool cancels = chip("Cancel", false, button);
    was_answered() = cancels || writes;
    return cancels ? DialogAnswer::Cancel : writes ? DialogAnswer::Write : DialogAnswer::None;
}

void size_row(Size& size) {
    row_label("size", "In pixels. Drag a side, or Ctrl+click to type it.");
    const float width = (ImGui::GetContentRegionAvail().x - px(4)) / 2;
    for (int* side : {&size.width, &size.height}) {
        const ScopedId id(side == &size.width ? "width" : "height");
        if (side == &size.height) ImGui::SameLine(0, px(4));
        ImGui::SetNextItemWidth(width);
        *side = static_cast<int>(drag(*side, 1200, {1, max_side}, true).value_or(*side));
    }
}

}  // namespace

void save_chain(const PanelContent& content, LayoutState& layout, Actions& actions, bool under_new_name) {
    if (is_chain_file(content.pipeline) && !under_new_name) {
        actions.emplace_back(SaveChain{content.pipeline});
        return;
    }
    if (!under_new_name) actions.emplace_back(SaveAllCode{});
    fs::path path = fs::path(content.pipeline).replace_extension(".toml");
    if (!path.has_parent_path()) path = folder_for_new_files(content.pipeline) / path;
    layout.save_path = path.string();
}

void save_code_panel(LayoutState& layout, Actions& actions) {
    SaveCode& form = *layout.code_form;
    const bool entered = name_field("Save this file as", form.new_path);
    const std::string extension = suffix_of(form.key),
                      path = expand_home(suffix_of(form.new_path) == extension ? form.new_path
                                                                               : form.new_path + extension);
    const DialogAnswer answer = dialog_buttons(path, entered && !form.new_path.empty());
    if (answer == DialogAnswer::Write) actions.emplace_back(SaveCode{form.key, path});
    if (answer != DialogAnswer::None) layout.code_form.reset();
}

void save_panel(LayoutState& layout, Actions& actions) {
    std::string& typed = *layout.save_path;
    const bool entered = name_field("Save the chain as", typed);
    const std::string path = expand_home(is_chain_file(typed) ? typed : typed + ".toml");
    const DialogAnswer answer = dialog_buttons(path, entered && !typed.empty());
    if (answer == DialogAnswer::Write) actions.emplace_back(SaveChain{path});
    if (answer != DialogAnswer::None) layout.save_path.reset();
}

void begin_checkpoint(const PanelContent& content, LayoutState& layout) {
    if (content.simulation) layout.checkpoint_path = content.chain.name + ".checkpoint";
}

void checkpoint_panel(LayoutState& layout, Actions& actions) {
    std::string& typed = *layout.checkpoint_path;
    const bool entered = name_field("Save a checkpoint of the simulation", typed);
    wrapped_text("To resume it, drop it on the window, or pass it to --resume.", colour::dim);
    const std::string path = expand_home(typed.ends_with(".checkpoint") ? typed : typed + ".checkpoint");
    const DialogAnswer answer = dialog_buttons(path, entered && !typed.empty());
    if (answer == DialogAnswer::Write) actions.emplace_back(SaveCheckpoint{path});
    if (answer != DialogAnswer::None) layout.checkpoint_path.reset();
}

void begin_export(const PanelContent& content, LayoutState& layout) {
    if (content.plan == nullptr) return;
    const Export suggestion{content.chain.name + (content.position ? ".mp4" : ".png"), content.plan->size};
    // If the suggestion has not changed, start from what the user last entered, because it may only need a
    // small fix.
    if (std::exchange(layout.suggested_export, suggestion) != suggestion) layout.last_export = suggestion;
    layout.export_form = layout.last_export;
}

void export_panel(const PanelContent& content, LayoutState& layout, Actions& actions) {
    Export& form = *layout.export_form;
    const bool entered = name_field("Export a still or a clip", form.path);
    wrapped_text("Stills: .png .jpg .tif .exr .pfm .hdr .npy\nClips: .mp4 .webm .gif, or frames as %04d.png",
                 colour::dim);
    size_row(form.size);
    if (!content.position) {
        row_label("seconds", "Of a clip. Every frame is computed, however long that takes.");
        form.seconds = slider(form.seconds, {0.1, 600}, false).value_or(form.seconds);
    }
    const DialogAnswer answer = dialog_buttons(expand_home(form.path), entered);
    if (answer == DialogAnswer::Write) {
        layout.last_export = form;
        actions.emplace_back(Export{expand_home(form.path), form.size, form.seconds});
    }
    if (answer != DialogAnswer::None) layout.export_form.reset();
}

void save_measurements_panel(LayoutState& layout, Actions& actions) {
    SaveMeasurements& form = *layout.measurements_form;
    const bool entered =
        name_field(form.instrument == Instrument::Race ? "Save the race as CSV" : "Save a trace for Perfetto",
                   form.path);
    const DialogAnswer answer = dialog_buttons(expand_home(form.path), entered && !form.path.empty());
    if (answer == DialogAnswer::Write)
        actions.emplace_back(SaveMeasurements{form.instrument, expand_home(form.path)});
    if (answer != DialogAnswer::None) layout.measurements_form.reset();
}

}  // namespace cleave::ui
