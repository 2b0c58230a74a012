// Creates OpenGL objects, and moves pixels into and out of textures.

#include "display/gl_object.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"

namespace cleave {
namespace {

bool is_opaque(const std::uint32_t* pixels, Size size, int pitch) {
    // The compiler vectorises the inner loop only if its length is fixed.
    constexpr int run = 16;
    std::array<std::uint32_t, run> common;
    common.fill(~0U);
    for (int y = 0; y < size.height; ++y, pixels += pitch) {
        int x = 0;
        for (; x + run <= size.width; x += run)
            for (int i = 0; i < run; ++i) common[i] &= pixels[x + i];
        for (; x < size.width; ++x) common[0] &= pixels[x];
    }
    return std::ranges::all_of(common, [](std::uint32_t bits) { return bits >> 24 == 255; });
}

GlObject make_texture(Size size, bool for_software_gl) {
    GLuint name = 0;
    glGenTextures(1, &name);
    GlObject object(name, [](GLuint texture) { glDeleteTextures(1, &texture); });
    glBindTexture(GL_TEXTURE_2D, name);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
    for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, for_software_gl ? GL_RGBA : GL_RGBA8, size.width, size.height, 0,
                 for_software_gl ? GL_BGRA : GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    return object;
}

bool is_transparent(const Texture::Piece& piece) {
    const GlObject reader = make_gl_framebuffer();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, reader.name());
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, piece.object.name(), 0);
    constexpr int band_height = 64;
    const auto [width, height] = piece.part.size;
    std::vector<std::uint32_t> band;
    for (int top = 0; top < height; top += band_height) {
        const int rows = std::min(band_height, height - top);
        band.resize(Size{width, rows}.area());
        glReadPixels(0, top, width, rows, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8_REV, band.data());
        if (std::ranges::any_of(band, [](std::uint32_t pixel) { return pixel >> 24 != 0; })) return false;
    }
    return true;
}

}  // namespace

GlObject make_gl_buffer() {
    GLuint name = 0;
    glGenBuffers(1, &name);
    return {name, [](GLuint buffer) { glDeleteBuffers(1, &buffer); }};
}

GlObject make_gl_framebuffer() {
    GLuint name = 0;
    glGenFramebuffers(1, &name);
    return {name, [](GLuint framebuffer) { glDeleteFramebuffers(1, &framebuffer); }};
}

Texture::Texture(Size size, bool for_software_gl) : size_(size), for_software_gl_(for_software_gl) {
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    for (int y = 0; y < size.height; y += largest) {
        for (int x = 0; x < size.width; x += largest) {
            const Size part{std::min(largest, size.width - x), std::min(largest, size.height - y)};
            pieces_.push_back({make_texture(part, for_software_gl), {x, y, part}});
        }
    }
    if (glGetError() == GL_OUT_OF_MEMORY)
        throw Error("OpenGL has no memory for a {}x{} picture; try --size", size.width, size.height);
}

void Texture::upload(const void* pixels, int pitch) {
    is_known_opaque_ = for_software_gl_ && pixels != nullptr &&
                       is_opaque(static_cast<const std::uint32_t*>(pixels), size_, pitch);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, pitch);
    for (const auto& [object, part] : pieces_) {
        glBindTexture(GL_TEXTURE_2D, object.name());
        glPixelStorei(GL_UNPACK_SKIP_PIXELS, part.x);
        glPixelStorei(GL_UNPACK_SKIP_ROWS, part.y);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, part.size.width, part.size.height, GL_RGBA, GL_UNSIGNED_BYTE,
                        pixels);
    }
    for (const GLenum setting : {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS})
        glPixelStorei(setting, 0);
}

Image Texture::download() const {
    std::vector<std::uint8_t> bytes(4 * size_.area());
    glPixelStorei(GL_PACK_ROW_LENGTH, size_.width);
    for (const auto& [object, part] : pieces_) {
        glBindTexture(GL_TEXTURE_2D, object.name());
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                      &bytes[4 * (Size{size_.width, part.y}.area() + part.x)]);
    }
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    return from_rgba8(bytes.data(), size_, size_.width);
}

bool Texture::is_transparent() const {
    return std::ranges::all_of(pieces_, cleave::is_transparent);
}

Image read_back_buffer(Size size) {
    std::vector<std::uint8_t> bytes(4 * size.area());
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
    const std::size_t row = std::size_t{4} * size.width;
    for (std::size_t top = 0, bottom = size.height - 1; top < bottom; ++top, --bottom)
        std::swap_ranges(&bytes[top * row], &bytes[top * row] + row, &bytes[bottom * row]);
    for (std::size_t alpha = 3; alpha < bytes.size(); alpha += 4) bytes[alpha] = 255;
    return from_rgba8(bytes.data(), size, size.width);
}

}  // namespace cleave
