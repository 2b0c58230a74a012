// Sets up a small application that shares textures, and implements each step of its frame.

#include "rig.hpp"

#include <fstream>
#include <sstream>
#include <stdexcept>

namespace client {
namespace {

std::string read_source(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(CLIENT_FOLDER "/" + name).rdbuf();
    return text.str();
}

cl::Device device_for_gl(const cl::Platform& platform, const cl_context_properties* properties) {
    const auto query = reinterpret_cast<decltype(&clGetGLContextInfoKHR)>(
        clGetExtensionFunctionAddressForPlatform(platform(), "clGetGLContextInfoKHR"));
    cl_device_id device = nullptr;
    const cl_int status =
        query(properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof(cl_device_id), &device, nullptr);
    if (status != CL_SUCCESS) throw cl::Error(status, "clGetGLContextInfoKHR");
    if (!device) throw std::runtime_error("no device drives the GL context");
    return cl::Device(device);
}

cl::Program build_kernels(const cl::Context& context) {
    cl::Program program(context, read_source("kernels.cl"));
    program.build("-cl-kernel-arg-info");
    return program;
}

void attach_shader(GLuint program, GLenum stage, const std::string& name) {
    const std::string source = read_source(name);
    const char* text = source.c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

/// Binds a program, a vertex array and an offscreen framebuffer, which stay bound from then on.
void prepare_drawing() {
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, "show.vert");
    attach_shader(program, GL_FRAGMENT_SHADER, "show.frag");
    glLinkProgram(program);
    glUseProgram(program);

    GLuint vertices = 0;
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);

    GLuint canvas = 0;
    glGenFramebuffers(1, &canvas);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, make_texture(canvas_side), 0);
    glViewport(0, 0, canvas_side, canvas_side);
}

}  // namespace

GLuint make_texture(int side, GLint format) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, format, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    return texture;
}

Rig::Rig(const std::string& gl_kind)
    : gl(gl_kind),
      device(device_for_gl(platform, properties.data())),
      context(device, properties.data()),
      queue(context, device, CL_QUEUE_PROFILING_ENABLE),
      program(build_kernels(context)),
      paint_kernel(program, "paint") {
    prepare_drawing();
    resize(canvas_side);
    glFinish();
}

Target Rig::share(GLuint texture, int side) const {
    return {texture, side, cl::ImageGL(context, CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, texture)};
}

void Rig::resize(int side) {
    queue.finish();
    for (Target* target : {&front, &back}) {
        target->image = cl::ImageGL();
        glDeleteTextures(1, &target->texture);
        *target = share(make_texture(side), side);
    }
}

void Rig::acquire(const Target& target) const {
    const std::vector<cl::Memory> images{target.image};
    queue.enqueueAcquireGLObjects(&images);
}

cl::Event Rig::paint(const Target& target, int frame) {
    paint_kernel.setArg(0, target.image);
    paint_kernel.setArg(1, frame);
    cl::Event painted;
    queue.enqueueNDRangeKernel(paint_kernel, cl::NullRange, cl::NDRange(target.side, target.side),
                               cl::NDRange(8, 8), nullptr, &painted);
    return painted;
}

cl::Event Rig::release(const Target& target) const {
    const std::vector<cl::Memory> images{target.image};
    cl::Event released;
    queue.enqueueReleaseGLObjects(&images, nullptr, &released);
    return released;
}

void Rig::draw(const Target& target) const {
    glBindTexture(GL_TEXTURE_2D, target.texture);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace client
