#include <fmt/format.h>

#include "ui/numbers.hpp"
#include "ui/panels.hpp"
#include "ui/shortcuts.hpp"
#include "ui/widgets.hpp"

namespace cleave::ui {
namespace {

std::string clock_text(double seconds) {
    const auto tenths = static_cast<long>(seconds * 10);
    return fmt::format("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10);
}

}  // namespace

void timeline(const Reel& reel, Actions& actions) {
    ImGui::AlignTextToFramePadding();
    {
        const UseFace mono(Face::Mono);
        text(clock_text(reel.second) + " / " + clock_text(reel.seconds), colour::dim);
    }
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    if (const auto frame = slider(reel.frame, {0, std::max(1.0, reel.frames - 1.0)}, true))
        actions.emplace_back(Seek{static_cast<int>(*frame)});
    tooltip(hint(Command::Step));
}

}  // namespace cleave::ui
