#include "gui/explore/drawer_widgets.hpp"

#include <algorithm>
#include <cmath>

#include "gui/explore/explore.hpp"
#include "gui/widgets/numbers.hpp"
#include "gui/widgets/textures.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {

Region::Region(const char* name, ImVec2 size, ImGuiWindowFlags flags) {
    begin_scrolling_part(name, size, flags);
}

bool hinted_field(std::string& words, const char* hint, ImGuiInputTextCallback callback, void* data) {
    constexpr std::size_t capacity = 160;
    std::string buffer = words;
    buffer.resize(std::max(capacity, words.size() + 1));
    const bool has_changed = ImGui::InputTextWithHint(
        "##field", hint, buffer.data(), buffer.size(),
        callback != nullptr ? ImGuiInputTextFlags_CallbackHistory : 0, callback, data);
    if (has_changed) words = buffer.substr(0, buffer.find('\0'));
    return ImGui::IsItemDeactivated() && was_key_pressed(ImGuiKey_Enter);
}

void place_pop_up(ScreenPoint corner, ImVec2 size) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    size = {std::max(1.0f, std::min(size.x, window.x - px(8))),
            std::max(1.0f, std::min(size.y, window.y - px(8)))};
    ImGui::SetNextWindowSize(size);
    ImGui::SetNextWindowPos({std::max(0.0f, std::min(corner.x, window.x - size.x - px(4))),
                             std::max(px(4), std::min(corner.y, window.y) - size.y)});
}

std::string first_line(std::string_view words, float width) {
    return shortened(words.substr(0, words.find('\n')), width);
}

void draw_thumbnail(const Texture& thumbnail, ImVec2 low, ImVec2 high) {
    const auto width = static_cast<float>(thumbnail.size().width),
               height = static_cast<float>(thumbnail.size().height);
    const ImVec2 space{high.x - low.x, high.y - low.y};
    const float scale = std::min(space.x / width, space.y / height);
    // A single row or column would be too thin to see, so it is drawn as a band.
    const ImVec2 size{std::round(std::max(scale * width, space.x / 5)),
                      std::round(std::max(scale * height, space.y / 4))};
    const ImVec2 corner{std::round(low.x + (space.x - size.x) / 2),
                        std::round(low.y + (space.y - size.y) / 2)};
    draw_texture(thumbnail, corner, {corner.x + size.x, corner.y + size.y});
}

std::string wished_thumbnail(const PanelContent& content, ExploreState& state, ThumbnailWish wish, ImVec2 low,
                             ImVec2 high) {
    if (!ImGui::IsRectVisible(low, high)) return {};
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    canvas->AddRectFilled(low, high, colour::well);
    const auto centred = [&](std::string_view words, ImU32 colour) {
        const std::string shown = shortened(words, high.x - low.x);
        draw_text(
            {(low.x + high.x - text_width(shown)) / 2, (low.y + high.y - ImGui::GetTextLineHeight()) / 2},
            shown, colour);
    };
    if (content.plan == nullptr) {
        centred("–", colour::dim);
        return {};
    }
    const ExploreResults& results = content.explore_results;
    const auto found = results.thumbnails.find(wish.key);
    state.wishes.push_back(std::move(wish));
    if (found == results.thumbnails.end()) {
        centred("…", colour::dim);
        return {};
    }
    const WishedThumbnail& thumbnail = found->second;
    if (thumbnail.texture)
        draw_thumbnail(*thumbnail.texture, low, high);
    else
        centred("does not run", colour::error);
    if (thumbnail.generation < results.edited_generation)
        canvas->AddRectFilled(low, high, with_alpha(colour::well, 0.4f));
    return thumbnail.error;
}

void choice_border(ImVec2 low, ImVec2 high, bool is_chosen, bool is_hovered) {
    if (is_chosen || is_hovered)
        ImGui::GetWindowDrawList()->AddRect(low, high, is_chosen ? colour::accent : colour::dim, px(4), 0,
                                            px(is_chosen ? 3 : 1));
}

void steps_ahead_row(const PanelContent& content, ExploreState& state) {
    if (!content.chain.is_simulation()) return;
    const ScopedId id("ahead");
    row_label("Run on by",
              "Each picture comes from a copy of the simulation, which runs on for this many steps");
    if (const auto steps = drag(static_cast<double>(state.steps_ahead), 300, {0, 10000}, true))
        state.steps_ahead = static_cast<std::int64_t>(*steps);
}

void settings_and_pictures(bool& shows_settings, const std::function<void()>& settings,
                           const std::function<void()>& pictures) {
    const bool fits_both = ImGui::GetContentRegionAvail().x >= px(480);
    if (!fits_both) {
        if (chip("…", shows_settings, px(24))) shows_settings = !shows_settings;
        tooltip("Switch between the settings and what they show");
        ImGui::SameLine(0, px(6));
    }
    if (fits_both || shows_settings) {
        const Region region("settings", {fits_both ? px(236) : 0, 0});
        settings();
    }
    if (fits_both) ImGui::SameLine(0, px(12));
    if (fits_both || !shows_settings) {
        const Region region("pictures");
        pictures();
    }
}

}  // namespace cleave::ui
