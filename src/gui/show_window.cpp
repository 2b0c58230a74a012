#include "gui/show_window.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/image/viewport.hpp"
#include "gui/race_captions.hpp"
#include "gui/widgets/probe_chart.hpp"

namespace cleave {
namespace {

constexpr double blackout_ms = 300, cursor_timeout_ms = 2000;

PlacedPicture placed_to_fill(const DeviceSession* device_session, Rect area, float strength) {
    const Texture* picture = device_session != nullptr ? device_session->picture() : nullptr;
    return {picture, picture != nullptr ? fill_with_picture(picture->size(), area) : area, area, true,
            strength};
}

}  // namespace

ShowWindow::ShowWindow(const Window& main, const WindowOptions& options, std::optional<int> monitor)
    : main_(main), window_(main, options, monitor), view_(std::in_place), last_pointer_(window_.pointer()) {
    main_.make_current();
}

ShowWindow::~ShowWindow() {
    window_.make_current();
    view_.reset();
    main_.make_current();
}

void ShowWindow::toggle_blackout() {
    is_black_ = !is_black_;
    since_blackout_.emplace();
}

float ShowWindow::brightness() const {
    const auto done =
        static_cast<float>(since_blackout_ ? std::min(1.0, since_blackout_->ms() / blackout_ms) : 1);
    return is_black_ ? 1 - done : done;
}

Rect ShowWindow::area(const SessionSet& sessions) const {
    const Size size = window_.framebuffer_size();
    const Rect whole{0, 0, {std::max(1, size.width), std::max(1, size.height)}};
    return sessions.second_device() != nullptr ? half_of(whole, false) : whole;
}

MouseInput ShowWindow::mouse(const SessionSet& sessions, const WindowEvents& events) {
    const Pointer now = events.held.value_or(window_.pointer());
    if (std::exchange(last_pointer_, now) != now || events.held || !events.presses.empty())
        since_mouse_use_.emplace();
    const Size size = window_.framebuffer_size();
    const bool is_here =
        now.button != 0 || (now.x >= 0 && now.y >= 0 && now.x < size.width && now.y < size.height);
    const bool is_in_use =
        is_here && since_mouse_use_ && since_mouse_use_->ms() < cursor_timeout_ms && !is_black_;
    window_.set_cursor_visible(is_in_use);
    if (!is_in_use) return {};
    const Rect region = area(sessions);
    const auto on_picture = [&](Pointer at) {
        // In a race, either half of the window controls the pointer.
        if (at.x > region.size.width) at.x -= size.width - region.size.width;
        return within(at, placed_to_fill(&sessions.active(), region, 1).place);
    };
    MouseInput mouse{on_picture(now)};
    for (const Pointer& press : events.presses) mouse.presses.push_back(on_picture(press));
    return mouse;
}

std::optional<Image> ShowWindow::draw(const SessionSet& sessions, float fade,
                                      const std::optional<DeviceRace>& race, Overlay& overlay,
                                      bool takes_screenshot) {
    glFinish();  // Another context sees a texture upload only after the upload has finished.
    window_.make_current();
    const Rect whole{0, 0, window_.framebuffer_size()}, region = area(sessions);
    const float light = brightness();
    const std::array pictures{placed_to_fill(&sessions.active(), region, light * fade),
                              placed_to_fill(sessions.preloading(), region, light * (1 - fade)),
                              placed_to_fill(sessions.second_device(), half_of(whole, true), light)};
    view_->draw(pictures, whole, whole.size, {});
    const ProbeHistory& probes = sessions.active().player.probe_history();
    const bool has_charts = shows_charts_ && !probes.columns().empty();
    if ((race || has_charts) && !is_black_)
        overlay.draw_elsewhere(whole.size, [&] {
            if (race) ui::race_captions(*race, whole);
            if (has_charts) ui::probe_charts_in_show(probes, region.size);
        });
    auto screenshot = takes_screenshot ? std::optional(read_back_buffer(whole.size)) : std::nullopt;
    glFinish();
    main_.make_current();
    return screenshot;
}

void ShowWindow::swap_buffers() {
    window_.make_current();
    window_.swap_buffers();
    window_.wait_for_monitor();
    main_.make_current();
}

}  // namespace cleave
