#include "display/overlay.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

namespace cleave {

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
    ImGui_ImplOpenGL3_DestroyDeviceObjects();  // the next frame makes them again
}

void Overlay::begin() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}

void Overlay::draw() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

float Overlay::pixels_per_unit() const {
    int width = 0;
    glfwGetWindowSize(window_.handle(), &width, nullptr);
    return width > 0 ? static_cast<float>(window_.framebuffer_size().width) / static_cast<float>(width)
                     : 1.0f;
}

}  // namespace cleave
