#pragma once

// The layer's own GL calls go straight to libGL, past the hooks, and leave GL's state as they found it.

#include <GL/glcorearb.h>

#include <cstddef>
#include <vector>

namespace sharing_layer {

struct TextureShape {
    GLint width = 0;
    GLint height = 0;
    GLint internal_format = 0;

    std::size_t area() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
    bool operator==(const TextureShape&) const = default;
};

/// How pixels lie in host memory.
struct PixelLayout {
    GLenum format = GL_RGBA;
    GLenum type = GL_UNSIGNED_BYTE;

    std::size_t bytes() const;
};

GLint gl_integer(GLenum name);

/// Level 0 of a 2-D texture. A missing, empty or incomplete one is a violation.
TextureShape complete_shape(GLuint texture);

std::vector<std::byte> download(GLuint texture, TextureShape shape, PixelLayout layout);
void upload(GLuint texture, TextureShape shape, PixelLayout layout, const void* pixels);

/// The 2-D textures that the current program samples. One that is merely bound is not among them.
std::vector<GLuint> sampled_textures();

/// The textures attached to GL_DRAW_FRAMEBUFFER or GL_READ_FRAMEBUFFER.
std::vector<GLuint> attached_textures(GLenum framebuffer);

}  // namespace sharing_layer
