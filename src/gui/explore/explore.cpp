#include "gui/explore/explore.hpp"

#include "gui/explore/explore_controller.hpp"

namespace cleave {
ExploreController::ExploreController(const Catalogue&, SessionSet&) {}
void ExploreController::refresh() {}
void ExploreController::want(const ui::ExploreState*, const Strings&, bool) {}
bool ExploreController::is_working() const {
    return false;
}
void ui::explore_drawer(const PanelContent&, LayoutState&, ViewSettings&, Actions&) {}
bool ui::explore_on_picture(const PanelContent&, LayoutState&, std::optional<Rect>) {
    return false;
}
void ui::draw_thumbnail(const Texture&, ImVec2, ImVec2) {}
}  // namespace cleave
