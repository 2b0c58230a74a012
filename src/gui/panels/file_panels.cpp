#include <cstdlib>
#include <filesystem>
#include <utility>

#include "core/numbered_name.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/numbers.hpp"
#include "gui/widgets/widgets.hpp"

// The questions about a file to write.
namespace cleave::ui {
namespace {

namespace fs = std::filesystem;

enum class Answer { None, Write, Cancel };

/// As a shell would take a leading ~.
std::string path_typed_as(const std::string& typed) {
    const char* home = std::getenv("HOME");
    return typed.starts_with("~/") && home != nullptr ? home + typed.substr(1) : typed;
}

/// Returns whether Enter was pressed.
bool name_field(std::string_view title, std::string& typed) {
    bold(title);
    if (ImGui::IsWindowAppearing()) {
        ImGui::SetWindowFocus();
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-1);
    return text_field(typed);
}

/// It takes a click to replace a file.
Answer buttons(const fs::path& path, bool entered) {
    std::error_code ignored;
    const bool exists = fs::exists(path, ignored) || !NumberedName(path.string()).files().empty();
    const float button = px(72), room = ImGui::GetContentRegionAvail().x - 2 * button - px(12);
    ImGui::AlignTextToFramePadding();
    if (exists)
        text("That file exists", colour::warning);
    else
        text(shortened("In " + fs::absolute(path, ignored).parent_path().string(), room), colour::dim);
    go_right(2 * button + px(4));
    const bool writes = chip(exists ? "Replace" : "Save", true, button) || (entered && !exists);
    ImGui::SameLine(0, px(4));
    return chip("Cancel", false, button) ? Answer::Cancel : writes ? Answer::Write : Answer::None;
}

void size_row(Size& size) {
    row_label("size", "In pixels. Drag a side, or Ctrl+click to type it.");
    const float width = (ImGui::GetContentRegionAvail().x - px(4)) / 2;
    for (int* side : {&size.width, &size.height}) {
        const UseId id(side == &size.width ? "width" : "height");
        if (side == &size.height) ImGui::SameLine(0, px(4));
        ImGui::SetNextItemWidth(width);
        *side = static_cast<int>(drag(*side, 1200, {1, max_side}, true).value_or(*side));
    }
}

}  // namespace

void save_chain(const State& state, Layout& layout, Actions& actions, bool under_new_name) {
    if (is_chain_file(state.pipeline) && !under_new_name)
        actions.emplace_back(Save{state.pipeline});
    else
        layout.save_path = fs::path(state.pipeline).replace_extension(".toml").string();
}

void save_panel(Layout& layout, Actions& actions) {
    std::string& typed = *layout.save_path;
    const bool entered = name_field("Save the chain as", typed);
    const std::string path = path_typed_as(is_chain_file(typed) ? typed : typed + ".toml");
    const Answer answer = buttons(path, entered && !typed.empty());
    if (answer == Answer::Write) actions.emplace_back(Save{path});
    if (answer != Answer::None) layout.save_path.reset();
}

void begin_export(const State& state, Layout& layout) {
    if (state.plan == nullptr) return;
    const Export offer{state.chain.name + (state.position ? ".mp4" : ".png"), state.plan->size};
    // For the same picture, the last answer is a better start: it may only need a slip mending.
    if (std::exchange(layout.export_offer, offer) != offer) layout.export_answer = offer;
    layout.export_form = layout.export_answer;
}

void export_panel(const State& state, Layout& layout, Actions& actions) {
    Export& form = *layout.export_form;
    const bool entered = name_field("Export a still or a clip", form.path);
    wrapped_text("Stills: .png .jpg .tif .exr .pfm .hdr .npy\nClips: .mp4 .webm .gif, or frames as %04d.png",
                 colour::dim);
    size_row(form.size);
    if (!state.position) {
        row_label("seconds", "Of a clip. Every frame is computed, however long that takes.");
        form.seconds = slider(form.seconds, {0.1, 600}, false).value_or(form.seconds);
    }
    const Answer answer = buttons(path_typed_as(form.path), entered);
    if (answer == Answer::Write) {
        layout.export_answer = form;
        actions.emplace_back(Export{path_typed_as(form.path), form.size, form.seconds});
    }
    if (answer != Answer::None) layout.export_form.reset();
}

void figures_panel(Layout& layout, Actions& actions) {
    SaveFigures& form = *layout.figures_form;
    const bool entered =
        name_field(form.instrument == Instrument::Race ? "Save the race as CSV" : "Save a trace for Perfetto",
                   form.path);
    const Answer answer = buttons(path_typed_as(form.path), entered && !form.path.empty());
    if (answer == Answer::Write) actions.emplace_back(SaveFigures{form.instrument, path_typed_as(form.path)});
    if (answer != Answer::None) layout.figures_form.reset();
}

}  // namespace cleave::ui
