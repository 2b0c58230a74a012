// Queries, reads and writes the application's textures without disturbing its GL state.

#include "gl_texture.hpp"

#include "violation.hpp"

#include <array>
#include <map>

namespace sharing_layer {
namespace {

/// Binds a texture for tightly packed transfers to and from host memory, until the end of the scope.
class BoundTexture {
public:
    explicit BoundTexture(GLuint texture) {
        for (const GLenum name :
             {GL_PACK_SWAP_BYTES, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS,
              GL_UNPACK_SWAP_BYTES, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS}) {
            set_pixel_store(name, 0);
        }
        set_pixel_store(GL_PACK_ALIGNMENT, 1);
        set_pixel_store(GL_UNPACK_ALIGNMENT, 1);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        glBindTexture(GL_TEXTURE_2D, texture);
    }

    BoundTexture(const BoundTexture&) = delete;
    BoundTexture& operator=(const BoundTexture&) = delete;

    ~BoundTexture() {
        for (const auto& [name, value] : old_pixel_store_) glPixelStorei(name, value);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, old_pack_buffer_);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, old_unpack_buffer_);
        glBindTexture(GL_TEXTURE_2D, old_texture_);
    }

private:
    void set_pixel_store(GLenum name, GLint value) {
        old_pixel_store_[name] = gl_integer(name);
        glPixelStorei(name, value);
    }

    GLint old_texture_ = gl_integer(GL_TEXTURE_BINDING_2D);
    GLint old_pack_buffer_ = gl_integer(GL_PIXEL_PACK_BUFFER_BINDING);
    GLint old_unpack_buffer_ = gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
    std::map<GLenum, GLint> old_pixel_store_;
};

/// Returns the result of a GL query that writes one integer through its last argument.
template <typename Query, typename... Args>
GLint ask(Query query, Args... args) {
    GLint answer = 0;
    query(args..., &answer);
    return answer;
}

}  // namespace

std::size_t PixelLayout::bytes() const {
    const std::size_t channels = format == GL_RED ? 1 : format == GL_RG ? 2 : format == GL_RGB ? 3 : 4;
    if (type == GL_FLOAT) return channels * 4;
    return type == GL_HALF_FLOAT || type == GL_UNSIGNED_SHORT ? channels * 2 : channels;
}

GLint gl_integer(GLenum name) {
    return ask(glGetIntegerv, name);
}

TextureShape complete_shape(GLuint texture) {
    if (!glIsTexture(texture)) violation("texture {} is deleted, or never existed", texture);
    const BoundTexture bound(texture);
    const auto of_level = [](GLenum name) { return ask(glGetTexLevelParameteriv, GL_TEXTURE_2D, 0, name); };
    const auto of_texture = [](GLenum name) { return ask(glGetTexParameteriv, GL_TEXTURE_2D, name); };

    const TextureShape shape{of_level(GL_TEXTURE_WIDTH), of_level(GL_TEXTURE_HEIGHT),
                             of_level(GL_TEXTURE_INTERNAL_FORMAT)};
    if (shape.area() == 0) violation("texture {} is empty", texture);
    const GLint filter = of_texture(GL_TEXTURE_MIN_FILTER);
    const bool needs_mipmaps = filter != GL_NEAREST && filter != GL_LINEAR;
    if (needs_mipmaps && of_texture(GL_TEXTURE_MAX_LEVEL) > 0) {
        violation("texture {} is incomplete: its GL_TEXTURE_MIN_FILTER needs mipmaps", texture);
    }
    return shape;
}

std::vector<std::byte> download(GLuint texture, TextureShape shape, PixelLayout layout) {
    std::vector<std::byte> pixels(shape.area() * layout.bytes());
    const BoundTexture bound(texture);
    glGetTexImage(GL_TEXTURE_2D, 0, layout.format, layout.type, pixels.data());
    return pixels;
}

void upload(GLuint texture, TextureShape shape, PixelLayout layout, const void* pixels) {
    const BoundTexture bound(texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, shape.width, shape.height, layout.format, layout.type, pixels);
}

std::vector<GLuint> sampled_textures() {
    const GLint program = gl_integer(GL_CURRENT_PROGRAM);
    if (program == 0) return {};
    std::vector<GLuint> textures;
    const GLint old_unit = gl_integer(GL_ACTIVE_TEXTURE);
    const GLint uniforms = ask(glGetProgramiv, program, GL_ACTIVE_UNIFORMS);
    for (GLint index = 0; index < uniforms; ++index) {
        std::array<GLchar, 256> name{};
        GLint elements = 0;
        GLenum type = 0;
        glGetActiveUniform(program, index, GLsizei{name.size()}, nullptr, &elements, &type, name.data());
        if (type != GL_SAMPLER_2D) continue;
        const GLint unit = ask(glGetUniformiv, program, glGetUniformLocation(program, name.data()));
        glActiveTexture(GL_TEXTURE0 + unit);
        textures.push_back(gl_integer(GL_TEXTURE_BINDING_2D));
    }
    glActiveTexture(old_unit);
    return textures;
}

std::vector<GLuint> attached_textures(GLenum framebuffer) {
    const bool drawing = framebuffer == GL_DRAW_FRAMEBUFFER;
    if (gl_integer(drawing ? GL_DRAW_FRAMEBUFFER_BINDING : GL_READ_FRAMEBUFFER_BINDING) == 0) return {};
    std::vector<GLuint> textures;
    for (GLint index = 0; index < gl_integer(GL_MAX_COLOR_ATTACHMENTS); ++index) {
        const auto of_attachment = [&](GLenum name) {
            return ask(glGetFramebufferAttachmentParameteriv, framebuffer, GL_COLOR_ATTACHMENT0 + index,
                       name);
        };
        if (of_attachment(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_TEXTURE) {
            textures.push_back(of_attachment(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME));
        }
    }
    return textures;
}

}  // namespace sharing_layer
