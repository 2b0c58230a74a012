// Watches the application's GL calls. An OpenCL layer does not receive them, so this file replaces the
// function pointers in the executable's copy of GLAD. It cannot see GL calls that are made in any other way.
// Misuse through those still shows, because a texture is filled with magenta while OpenCL holds it.

#include "layer.hpp"

#include <dlfcn.h>

#include <vector>

namespace sharing_layer {
namespace {

using Textures = std::vector<GLuint>;

/// Visits the images that share `texture` of the current GL context.
template <typename Visit>
void for_each_sharer(Layer& state, GLuint texture, Visit visit) {
    state.shared_images.for_each([&](const auto& shared) {
        if (shared->texture() == texture && shared->gl().is_current()) visit(*shared);
    });
}

void touch(std::string_view call, const Textures& textures) {
    locked([&](Layer& state) {
        for (const GLuint texture : textures) {
            for_each_sharer(state, texture, [&](const SharedImage& shared) { shared.require_with_gl(call); });
            state.touched_since_glfinish[GlContext::current().handle].insert(texture);
        }
    });
}

void change(std::string_view call, const Textures& textures) {
    locked([&](Layer& state) {
        for (const GLuint texture : textures) {
            for_each_sharer(state, texture, [&](const SharedImage&) {
                violation("{}: texture {} is shared; release its cl_mem first", call, texture);
            });
        }
    });
    touch(call, textures);
}

Textures bound_to(GLenum target) {
    if (target != GL_TEXTURE_2D) return {};
    return {static_cast<GLuint>(gl_integer(GL_TEXTURE_BINDING_2D))};
}

// Each of the checks below receives the GL call's name and its arguments.

constexpr auto finishes = [](const char*) {
    wait_for_monitor(false);
    if (layer().modes.drop_glfinish) return;
    locked([](Layer& state) { state.touched_since_glfinish.erase(GlContext::current().handle); });
};

constexpr auto writes_framebuffer = [](const char* call, auto...) {
    wait_for_monitor(true);
    touch(call, attached_textures(GL_DRAW_FRAMEBUFFER));
};

constexpr auto reads_framebuffer = [](const char* call, auto...) {
    touch(call, attached_textures(GL_READ_FRAMEBUFFER));
};

constexpr auto draws = [](const char* call, auto...) {
    touch(call, sampled_textures());
    writes_framebuffer(call);
};

constexpr auto blits = [](const char* call, auto...) {
    reads_framebuffer(call);
    writes_framebuffer(call);
};

constexpr auto touches_bound = [](const char* call, GLenum target, auto...) {
    touch(call, bound_to(target));
};

constexpr auto copies_to_bound = [](const char* call, GLenum target, auto...) {
    reads_framebuffer(call);
    touch(call, bound_to(target));
};

constexpr auto uploads = [](const char* call, GLenum target, GLint, GLint, GLint, GLsizei width,
                            GLsizei height, GLenum format, GLenum type, const void*) {
    touch(call, bound_to(target));
    layer().host_bytes += TextureShape{width, height}.area() * PixelLayout{format, type}.bytes();
};

constexpr auto respecifies = [](const char* call, GLenum target, auto...) { change(call, bound_to(target)); };

constexpr auto sets_parameter = [](const char* call, GLenum target, GLenum name, auto) {
    const bool moves_levels = name == GL_TEXTURE_BASE_LEVEL || name == GL_TEXTURE_MAX_LEVEL;
    (moves_levels ? change : touch)(call, bound_to(target));
};

constexpr auto makes = [](const char*, GLsizei count, const GLuint*) {
    locked([&](Layer& state) { state.gl_objects += count; });
};

constexpr auto unmakes = [](const char* call, GLsizei count, const GLuint* names) {
    makes(call, -count, names);
};

constexpr auto deletes = [](const char* call, GLsizei count, const GLuint* textures) {
    unmakes(call, count, textures);
    change(call, Textures(textures, textures + count));
};

template <typename Function>
void replace_pointer(const char* symbol, Function* replacement) {
    auto* pointer = static_cast<Function**>(dlsym(RTLD_DEFAULT, symbol));
    if (!pointer || !*pointer) return;
    *pointer = replacement;
    layer().hooked = true;
}

}  // namespace

// A hook calls libGL directly, which dispatches to the current context, so GLAD's old pointer is not needed.
#define HOOK(function, check)                                                 \
    replace_pointer<decltype(function)>("glad_" #function, [](auto... args) { \
        (check)(#function, args...);                                          \
        (function)(args...);                                                  \
    })

void hook_glad() {
    if (!GlContext::current().handle) return;
    HOOK(glFinish, finishes);
    HOOK(glDrawArrays, draws);
    HOOK(glDrawArraysInstanced, draws);
    HOOK(glDrawElements, draws);
    HOOK(glDrawElementsBaseVertex, draws);
    HOOK(glDrawElementsInstanced, draws);
    HOOK(glClear, writes_framebuffer);
    HOOK(glReadPixels, reads_framebuffer);
    HOOK(glBlitFramebuffer, blits);
    HOOK(glGetTexImage, touches_bound);
    HOOK(glCopyTexSubImage2D, copies_to_bound);
    HOOK(glTexSubImage2D, uploads);
    HOOK(glTexImage2D, respecifies);
    HOOK(glCopyTexImage2D, respecifies);
    HOOK(glGenerateMipmap, respecifies);
    HOOK(glTexParameteri, sets_parameter);
    HOOK(glDeleteTextures, deletes);
    HOOK(glGenTextures, makes);
    HOOK(glGenBuffers, makes);
    HOOK(glGenFramebuffers, makes);
    HOOK(glGenVertexArrays, makes);
    HOOK(glGenSamplers, makes);
    HOOK(glDeleteBuffers, unmakes);
    HOOK(glDeleteFramebuffers, unmakes);
    HOOK(glDeleteVertexArrays, unmakes);
    HOOK(glDeleteSamplers, unmakes);
}

}  // namespace sharing_layer
