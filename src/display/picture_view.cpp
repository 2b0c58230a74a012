// Draws textures into a window, with a blit where possible and with shaders otherwise.

#include "display/picture_view.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>

#include "core/error.hpp"
#include "core/image/viewport.hpp"
#include "embedded/embedded.hpp"

namespace cleave {
namespace {

GlObject link_program(std::initializer_list<std::pair<GLenum, std::string_view>> files) {
    GlObject program(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); });
    std::array<char, 2048> log{};
    GLint ok = GL_FALSE;
    for (const auto& [type, path] : files) {
        const GlObject shader(glCreateShader(type), [](GLuint name) { glDeleteShader(name); });
        const std::string_view source = embedded_files().at(path);
        const char* text = source.data();
        const auto length = static_cast<GLint>(source.size());
        glShaderSource(shader.name(), 1, &text, &length);
        glCompileShader(shader.name());
        glGetShaderiv(shader.name(), GL_COMPILE_STATUS, &ok);
        glGetShaderInfoLog(shader.name(), log.size(), nullptr, log.data());
        if (ok == GL_FALSE) throw Error("OpenGL cannot compile {}: {}", path, log.data());
        glAttachShader(program.name(), shader.name());
    }
    glLinkProgram(program.name());
    glGetProgramiv(program.name(), GL_LINK_STATUS, &ok);
    glGetProgramInfoLog(program.name(), log.size(), nullptr, log.data());
    if (ok == GL_FALSE) throw Error("OpenGL cannot link the picture's shaders: {}", log.data());
    return program;
}

GlObject picture_program(std::string_view sampling) {
    return link_program({{GL_VERTEX_SHADER, "shaders/picture.vert"},
                         {GL_FRAGMENT_SHADER, "shaders/picture.frag"},
                         {GL_FRAGMENT_SHADER, sampling}});
}

GlObject make_vertex_array() {
    GLuint name = 0;
    glGenVertexArrays(1, &name);
    return {name, [](GLuint array) { glDeleteVertexArrays(1, &array); }};
}

GlObject make_smooth_sampler() {
    GLuint name = 0;
    glGenSamplers(1, &name);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glSamplerParameteri(name, filter, GL_LINEAR);
    for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glSamplerParameteri(name, wrap, GL_CLAMP_TO_EDGE);
    return {name, [](GLuint sampler) { glDeleteSamplers(1, &sampler); }};
}

/// Returns the y coordinate of a rectangle's bottom edge for OpenGL, which counts rows from the bottom.
int bottom_of(Rect rect, Size framebuffer) {
    return framebuffer.height - rect.y - rect.size.height;
}

/// Returns the framebuffer pixels whose centres fall within that part of the picture.
Rect place_of(Rect part, const PlacedPicture& shown) {
    const Size picture = shown.texture->size(), target = shown.place.size;
    const auto edge = [](int pixel, int pixels, int length) {
        return static_cast<int>(std::ceil(static_cast<double>(pixel) * length / pixels - 0.5));
    };
    const int left = edge(part.x, picture.width, target.width),
              top = edge(part.y, picture.height, target.height);
    return {shown.place.x + left,
            shown.place.y + top,
            {edge(part.x + part.size.width, picture.width, target.width) - left,
             edge(part.y + part.size.height, picture.height, target.height) - top}};
}

void clear_to(std::uint32_t colour) {
    const auto channel = [&](int index) { return static_cast<float>(colour >> 8 * index & 255) / 255; };
    glClearColor(channel(0), channel(1), channel(2), 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

}  // namespace

PictureView::PictureView()
    : direct_program_(picture_program("shaders/direct.frag")),
      shrinking_program_(picture_program("shaders/shrinking.frag")),
      opaque_program_(link_program(
          {{GL_VERTEX_SHADER, "shaders/picture.vert"}, {GL_FRAGMENT_SHADER, "shaders/opaque.frag"}})),
      vertices_(make_vertex_array()),
      smooth_sampler_(make_smooth_sampler()),
      read_framebuffer_(make_gl_framebuffer()) {}

// On software GL, a clear takes a tenth of the time of a filled rectangle, so we also use one to paint the
// panels' background.
void PictureView::draw(std::span<const PlacedPicture> pictures, Rect area, Size framebuffer,
                       const Backdrop& backdrop) const {
    if (area.size != framebuffer) clear_to(backdrop.around);
    const auto covers_area = [&](const PlacedPicture& shown) {
        return shown.texture != nullptr && shown.strength == 1 && overlap(shown.place, shown.area) == area;
    };
    if (std::ranges::none_of(pictures, covers_area)) {
        glEnable(GL_SCISSOR_TEST);
        glScissor(area.x, bottom_of(area, framebuffer), area.size.width, area.size.height);
        clear_to(backdrop.behind);
        glDisable(GL_SCISSOR_TEST);
    }
    draw_over(pictures, framebuffer, backdrop.square);
}

void PictureView::draw_over(std::span<const PlacedPicture> pictures, Size framebuffer, float square) const {
    for (const PlacedPicture& shown : pictures) {
        if (shown.texture == nullptr || shown.strength <= 0) continue;
        const bool is_plain_copy = shown.texture->is_known_opaque() &&
                                   shown.place.size == shown.texture->size() && shown.strength == 1;
        for (const Texture::Piece& piece : shown.texture->pieces()) {
            const auto seen = overlap(place_of(piece.part, shown), shown.area);
            if (!seen) continue;
            if (is_plain_copy)
                blit(shown, piece, *seen, framebuffer);
            else
                draw_with_shader(shown, piece, *seen, framebuffer, square);
        }
    }
}

void PictureView::blit(const PlacedPicture& shown, const Texture::Piece& piece, Rect seen,
                       Size framebuffer) const {
    const auto [width, height] = seen.size;
    const int left = seen.x - shown.place.x - piece.part.x, top = seen.y - shown.place.y - piece.part.y,
              bottom = bottom_of(seen, framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, read_framebuffer_.name());
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, piece.object.name(), 0);
    glBlitFramebuffer(left, top, left + width, top + height, seen.x, bottom + height, seen.x + width, bottom,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

void PictureView::draw_with_shader(const PlacedPicture& shown, const Texture::Piece& piece, Rect seen,
                                   Size framebuffer, float square) const {
    const Size picture = shown.texture->size();
    const Rect place = shown.place;
    // One interpolated read covers two pixels.
    const int pixels_per_read = shown.is_smooth ? 2 : 1;
    const bool shrinks = pixels_per_read * place.size.width < picture.width ||
                         pixels_per_read * place.size.height < picture.height;
    const GLuint program = (shrinks                            ? shrinking_program_
                            : shown.texture->is_known_opaque() ? opaque_program_
                                                               : direct_program_)
                               .name();
    glViewport(seen.x, bottom_of(seen, framebuffer), seen.size.width, seen.size.height);
    glUseProgram(program);
    // `across` and `down` are the size of one framebuffer pixel, as fractions of the piece.
    const Rect part = piece.part;
    const double across = static_cast<double>(picture.width) / place.size.width / part.size.width,
                 down = static_cast<double>(picture.height) / place.size.height / part.size.height;
    glUniform4f(
        glGetUniformLocation(program, "seen"),
        static_cast<float>((seen.x - place.x) * across - static_cast<double>(part.x) / part.size.width),
        static_cast<float>((seen.y - place.y) * down - static_cast<double>(part.y) / part.size.height),
        static_cast<float>(seen.size.width * across), static_cast<float>(seen.size.height * down));
    glUniform1f(glGetUniformLocation(program, "squares_per_pixel"), square > 0 ? 1 / square : 0);
    glUniform2f(glGetUniformLocation(program, "footprint"), static_cast<float>(across),
                static_cast<float>(down));
    glBindTexture(GL_TEXTURE_2D, piece.object.name());
    glBindSampler(0, shown.is_smooth && place.size != picture ? smooth_sampler_.name() : 0);
    glBindVertexArray(vertices_.name());
    if (shown.strength < 1) glEnable(GL_BLEND);
    glBlendColor(0, 0, 0, shown.strength);
    glBlendFuncSeparate(GL_CONSTANT_ALPHA, GL_ONE, GL_ZERO, GL_ONE);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_BLEND);
    glBindSampler(0, 0);
}

}  // namespace cleave
