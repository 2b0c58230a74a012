// Declares the layer's own GL operations. They call libGL directly, so they bypass the hooks, and they leave
// GL's state as they found it.

#pragma once

#include <GL/glcorearb.h>

#include <cstddef>
#include <vector>

namespace sharing_layer {

/// A TextureShape is the size and the format of a texture.
struct TextureShape {
    GLint width = 0;
    GLint height = 0;
    GLint internal_format = 0;

    std::size_t area() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
    bool operator==(const TextureShape&) const = default;
};

/// A PixelLayout describes how pixels are stored in host memory.
struct PixelLayout {
    GLenum format = GL_RGBA;
    GLenum type = GL_UNSIGNED_BYTE;

    std::size_t bytes() const;
};

GLint gl_integer(GLenum name);

/// Returns the shape of level 0 of a 2-D texture. It is a violation if the texture is missing, empty or
/// incomplete.
TextureShape complete_shape(GLuint texture);

std::vector<std::byte> download(GLuint texture, TextureShape shape, PixelLayout layout);
void upload(GLuint texture, TextureShape shape, PixelLayout layout, const void* pixels);

/// Returns the 2-D textures that the current program samples. A texture that is only bound is not included.
std::vector<GLuint> sampled_textures();

/// Returns the textures attached to GL_DRAW_FRAMEBUFFER or GL_READ_FRAMEBUFFER.
std::vector<GLuint> attached_textures(GLenum framebuffer);

}  // namespace sharing_layer
