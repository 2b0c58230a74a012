#include <algorithm>

#include "gui/warps/warp_parts.hpp"
#include "gui/warps/warp_words.hpp"
#include "gui/warps/warps.hpp"
#include "lessons/warp_steps.hpp"

// This file draws a lesson's `warp` block.
namespace cleave::ui {
namespace {

constexpr float block_diagram_height = 204, full_view_width = 80;

/// Keeps the cursor on the block's warp. It stays at the opening step, wherever that is now, until the reader
/// steps away.
void follow_block(const WarpBlock& block, std::size_t variant, WarpCursor& cursor,
                  const ModelResults& results, ModelQuery& query) {
    const WarpCursor earlier = cursor;
    follow_wish(cursor, wish_of(block, variant), results, query);
    if (cursor.shown == earlier.shown || !cursor.has_steps()) return;
    try {
        const std::size_t opening = opening_step(block, cursor.trace());
        if (!earlier.has_steps() || earlier.step == opening_step(block, earlier.trace()))
            cursor.go_to(opening);
    } catch (const Error& error) {
        cursor = {std::make_shared<const WatchedWarp>(WatchedWarp{.error = error.what()})};
    }
}

void variant_buttons(const WarpBlock& block, WarpBlockState& state) {
    for (std::size_t i = 0; i < block.variants.size(); ++i) {
        if (i > 0) same_line_if_fits(text_width(block.variants[i]) + px(16), px(4));
        if (chip(block.variants[i], i == state.variant)) state.variant = i;
    }
    const float room =
        ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x - ImGui::GetItemRectMax().x;
    ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    text_at_right(room > text_width(model_label) + px(8) ? model_label : "Model", 0, colour::warning);
}

void steps_of_block(const std::string& variant, WarpCursor& cursor, LayoutState& layout, Actions& actions) {
    const float width = ImGui::GetContentRegionAvail().x;
    source_line(cursor, width);
    warp_diagram(cursor, {width, px(block_diagram_height)});
    step_controls(cursor, px(full_view_width + 8));
    align_right(px(full_view_width));
    if (chip("Full view", false, px(full_view_width))) {
        const model::WarpTrace& trace = cursor.trace();
        layout.warps.selections[variant] = {{trace.launch, cursor.shown->wish.choice.group, trace.warp},
                                            cursor};
        open_warp_tab(layout);
        actions.emplace_back(ChooseVariant{variant});
    }
    tooltip("Opens this warp in the instruments, with its source and its kernel's counts");
}

}  // namespace

void warp_block(const std::string& source, const PanelContent& content, LayoutState& layout,
                Actions& actions) {
    WarpBlock block;
    try {
        block = parse_warp_block(source, content.chain);
    } catch (const Error& error) {
        return wrapped_text(fmt::format("This warp block has a mistake: {}", error.what()), colour::error);
    }
    // The height is fixed, so that the text below stays where it is while the model runs.
    const ImVec2 padding{px(10), px(8)};
    const ImVec2 size{
        ImGui::GetContentRegionAvail().x,
        px(block_diagram_height) + 3 * ImGui::GetFrameHeightWithSpacing() + 2 * padding.y + px(2)};
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, px(5));
    const bool is_in_view = begin_framed_part("warp", size);
    ImGui::PopStyleVar(2);
    if (is_in_view) {
        WarpBlockState& state = layout.warps.blocks[source];
        variant_buttons(block, state);
        const std::string& variant = block.variants.at(state.variant);
        WarpCursor& cursor = state.cursors[state.variant];
        follow_block(block, state.variant, cursor, content.model_results, layout.warps.query);
        // The other variants are made ready, so that the reader can flip between them.
        for (std::size_t other = 0; other < block.variants.size(); ++other)
            if (other != state.variant) layout.warps.query.warps.push_back(wish_of(block, other));
        if (cursor.has_steps())
            steps_of_block(variant, cursor, layout, actions);
        else
            explain_missing_steps(cursor, content.model_results);
    }
    ImGui::EndChild();
}

}  // namespace cleave::ui
