#include "gui/widgets/textures.hpp"

#include <cstdint>

namespace cleave::ui {

Texture texture_of(const Thumbnail& thumbnail) {
    Texture texture(thumbnail.size);
    texture.upload(thumbnail.rgba.data(), thumbnail.size.width);
    // A thumbnail is mostly drawn smaller than it is, and would then lose thin lines without these levels.
    glBindTexture(GL_TEXTURE_2D, texture.pieces().front().object.name());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, -0.5f);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    thumbnail.size.width > 128 ? GL_LINEAR : GL_NEAREST);
    return texture;
}

void draw_texture(const Texture& texture, ImVec2 low, ImVec2 high) {
    // ImTextureID is a pointer in some versions and an integer in others, and only this cast suits both.
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const auto id = (ImTextureID)std::uintptr_t{texture.pieces().front().object.name()};
    ImGui::GetWindowDrawList()->AddImage(id, low, high);
}

}  // namespace cleave::ui
