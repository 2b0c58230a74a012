#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "gui/panels/panels.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/numbers.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

std::string clock_text(double seconds) {
    const auto tenths = static_cast<long>(seconds * 10);
    return fmt::format("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10);
}

}  // namespace

void seek_bar(const PlaybackPosition& position, Actions& actions) {
    ImGui::AlignTextToFramePadding();
    {
        const ScopedFont mono(FontFace::Mono);
        text(clock_text(position.second) + " / " + clock_text(position.seconds), colour::dim);
    }
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    if (const auto frame = slider(position.frame, {0, std::max(1.0, position.frames - 1.0)}, true))
        actions.emplace_back(Seek{static_cast<int>(*frame)});
    tooltip(hint(KeyCommand::Step));
}

}  // namespace cleave::ui
