#include "display/picture_view.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>

#include "core/camera.hpp"
#include "core/error.hpp"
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

}  // namespace

PictureView::PictureView()
    : direct_(picture_program("shaders/direct.frag")),
      shrinking_(picture_program("shaders/shrinking.frag")),
      vertices_(make_vertex_array()) {}

void PictureView::draw(const Texture* texture, Rect place, Rect area, Size framebuffer,
                       float content_scale) const {
    glClearColor(0.055f, 0.055f, 0.06f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    const auto seen = overlap(place, area);
    if (texture == nullptr || !seen) return;

    const Size picture = texture->size();

    const bool shrinks = place.size.width < picture.width || place.size.height < picture.height;
    const GLuint program = (shrinks ? shrinking_ : direct_).name();
    glViewport(seen->x, framebuffer.height - seen->y - seen->size.height, seen->size.width,
               seen->size.height);
    glUseProgram(program);
    const auto share = [](int part, int whole) {
        return static_cast<float>(static_cast<double>(part) / whole);
    };
    glUniform4f(glGetUniformLocation(program, "seen"), share(seen->x - place.x, place.size.width),
                share(seen->y - place.y, place.size.height), share(seen->size.width, place.size.width),
                share(seen->size.height, place.size.height));
    glUniform1f(glGetUniformLocation(program, "squares_per_pixel"), 1 / (12 * content_scale));
    glUniform2f(glGetUniformLocation(program, "footprint"), 1 / static_cast<float>(place.size.width),
                1 / static_cast<float>(place.size.height));
    glBindTexture(GL_TEXTURE_2D, texture->name());
    glBindVertexArray(vertices_.name());
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace cleave
