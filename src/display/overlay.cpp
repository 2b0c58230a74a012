// Connects Dear ImGui to a window, and evens out how its versions handle input.

#include "display/overlay.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <utility>

namespace cleave {
namespace {

/// Removes and returns the keys up to and including the first Enter or Escape, which would close a text
/// field.
Keys take_until_closing(Keys& keys) {
    auto end = std::ranges::find_if(
        keys, [](const auto& key) { return key.name.ends_with("Enter") || key.name == "Escape"; });
    if (end != keys.end()) ++end;
    Keys taken(keys.begin(), end);
    keys.erase(keys.begin(), end);
    return taken;
}

}  // namespace

Overlay::Overlay(const Window& window) : window_(window) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
    ImGui_ImplOpenGL3_Init();
}

Overlay::~Overlay() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void Overlay::reload_fonts() {
#if IMGUI_VERSION_NUM < 18900
    // If this version's buffers are recreated, it still assumes their old sizes and draws nothing. So we
    // recreate only the font texture.
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
#else
    ImGui_ImplOpenGL3_DestroyDeviceObjects();  // The next frame recreates them.
#endif
}

void Overlay::declare(const WindowEvents& events, const std::function<void(const Keys& keys)>& widgets) {
    // A text field closes only while its widget is being declared. Keys typed after the one that closes it
    // must therefore wait for a later call to `widgets`.
    Keys later_keys = events.keys;
    const Keys first_keys = take_until_closing(later_keys);
#if IMGUI_VERSION_NUM < 18700
    // This version sees only which keys are down now, so it would miss a key that was pressed and released
    // within one frame.
    ImGuiIO& io = ImGui::GetIO();
    for (const int key : std::exchange(held_keys_, events.pressed))
        io.KeysDown[key] = glfwGetKey(window_.handle(), key) == GLFW_PRESS;
    for (const int key : held_keys_) io.KeysDown[key] = true;
    io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
    // This version would also give a text field the characters that were typed after the field closed.
    for (const Key& key : later_keys)
        if (!key.text.empty() && !io.InputQueueCharacters.empty()) io.InputQueueCharacters.pop_back();
#endif
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    widgets(first_keys);
    const auto declare_again = [&](const Keys& keys) {
        ImGui::EndFrame();
        ImGui_ImplGlfw_NewFrame();
        ImGui::NewFrame();
        widgets(keys);
    };
#if IMGUI_VERSION_NUM >= 18700
    // This version handles only one key or click in each frame. A slow or paused window draws too few frames
    // for that, so we run extra ImGui frames until the queue is empty.
    while (!ImGui::GetCurrentContext()->InputEventsQueue.empty()) declare_again({});
#endif
    while (!later_keys.empty()) declare_again(take_until_closing(later_keys));
}

void Overlay::draw() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool Overlay::has_drawn_in(Rect area) const {
    const ImDrawData& drawing = *ImGui::GetDrawData();
    const auto is_inside = [&](const ImDrawVert& corner) {
        const auto x = static_cast<int>(corner.pos.x * drawing.FramebufferScale.x) - area.x,
                   y = static_cast<int>(corner.pos.y * drawing.FramebufferScale.y) - area.y;
        return x > 0 && y > 0 && x < area.size.width && y < area.size.height;
    };
    for (int i = 0; i < drawing.CmdListsCount; ++i)
        if (std::ranges::any_of(drawing.CmdLists[i]->VtxBuffer, is_inside)) return true;
    return false;
}

void Overlay::draw_elsewhere(Size framebuffer, const std::function<void()>& declare) {
    ImGui_ImplOpenGL3_NewFrame();
    ImGuiContext* own = ImGui::GetCurrentContext();
    const std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> other(
        ImGui::CreateContext(ImGui::GetIO().Fonts), ImGui::DestroyContext);
    ImGui::SetCurrentContext(other.get());
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = {static_cast<float>(framebuffer.width),
                                  static_cast<float>(framebuffer.height)};
    ImGui::NewFrame();
    declare();
    ImGui::Render();
    ImDrawData* drawing = ImGui::GetDrawData();
    ImGui::SetCurrentContext(own);
    ImGui_ImplOpenGL3_RenderDrawData(drawing);
}

float Overlay::pixels_per_unit() const {
    int width = 0;
    glfwGetWindowSize(window_.handle(), &width, nullptr);
    return width > 0 ? static_cast<float>(window_.framebuffer_size().width) / static_cast<float>(width)
                     : 1.0f;
}

}  // namespace cleave
