#include <cmath>

#include "gui/explore/tabs/tabs.hpp"
#include "gui/instruments/instruments.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {

void profile_on_picture(const PanelContent& content, ProfileState& state, Rect place) {
    using enum ProfileState::Drag;
    const Size picture = content.plan->size;
    const auto on_screen = [&](PixelPosition pixel) {
        return Projection{place, picture}(pixel.x + 0.5, pixel.y + 0.5);
    };
    const auto end_at = [&](PicturePoint point) { return on_screen(point.pixel_in(picture)); };
    const ImVec2 mouse = ImGui::GetMousePos();
    const auto is_near = [&](ImVec2 at) { return std::hypot(at.x - mouse.x, at.y - mouse.y) < px(8); };
    const Pointer pointer = within({mouse.x * density(), mouse.y * density()}, place);
    const PicturePoint pointed{pointer.x, pointer.y};

    const ProfileState::Drag grabs = is_near(end_at(state.line.to))     ? To
                                     : is_near(end_at(state.line.from)) ? From
                                                                        : Starting;
    if (ImGui::IsItemHovered() && grabs != Starting) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (ImGui::IsItemActivated() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
        state.drag = grabs;
        state.pressed = pointed;
    }
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) state.drag = None;
    // A click leaves the line as it is.
    if (state.drag == Starting && !is_near(end_at(state.pressed))) {
        state.line.from = state.pressed;
        state.drag = To;
    }
    if (state.drag == From || state.drag == To)
        (state.drag == From ? state.line.from : state.line.to) = pointed;

    // Each shape has a dark rim, so that it shows on any picture.
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    const ImVec2 from = end_at(state.line.from), to = end_at(state.line.to);
    canvas->AddLine(from, to, colour::well, px(3));
    canvas->AddLine(from, to, colour::text, px(1));
    for (const ImVec2 end : {from, to}) canvas->AddCircleFilled(end, px(6), colour::well);
    canvas->AddCircleFilled(from, px(4), colour::text);
    canvas->AddCircle(to, px(4), colour::text, 0, px(1));
    const auto& profile = content.explore_results.profile;
    if (!profile || profile->picture != picture || profile->line != state.line) return;
    const ImVec2 cursor = on_screen(profile->pixels[std::min(state.cursor, profile->pixels.size() - 1)]);
    canvas->AddCircle(cursor, px(7), colour::well, 0, px(4));
    canvas->AddCircle(cursor, px(7), colour::warning, 0, px(2));
}

}  // namespace cleave::ui
