// Declares the small application that the client's scenarios drive.

#pragma once

#include "gl_host.hpp"

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace client {

using Pixel = std::array<std::uint8_t, 4>;

inline constexpr int canvas_side = 32;

/// Creates a complete texture. Like all of the client's GL objects, it lives until it is deleted or its
/// context is destroyed.
GLuint make_texture(int side, GLint format = GL_RGBA8);

/// A Target is a square GL texture, and the CL image that shares it.
// NOLINTNEXTLINE(bugprone-exception-escape): moving a cl:: wrapper throws if its release fails
struct Target {
    GLuint texture = 0;
    int side = 0;
    cl::ImageGL image;
};

/// A Rig has all the objects that an application needs to share textures. Its methods perform each step of a
/// frame correctly.
struct Rig {
    explicit Rig(const std::string& gl_kind);

    Target share(GLuint texture, int side = canvas_side) const;
    void resize(int side);

    void acquire(const Target& target) const;
    cl::Event paint(const Target& target, int frame = 0);
    cl::Event release(const Target& target) const;
    void draw(const Target& target) const;

    cl::Platform platform = cl::Platform::getDefault();
    GlHost gl;
    std::vector<cl_context_properties> properties = gl.sharing_properties(platform);
    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
    cl::Program program;
    cl::Kernel paint_kernel;
    Target front;
    Target back;
};

using Scenarios = std::map<std::string, std::function<void(Rig&)>>;

Scenarios correct_uses();
Scenarios misuses();

}  // namespace client
