// Each of these scenarios makes one mistake, which the layer must report.

#include "rig.hpp"

#include <thread>
#include <utility>

namespace client {
namespace {

// These are indices into Rig::properties.
constexpr int gl_context_value = 3;
constexpr int display_value = 5;

void create_context(const Rig& rig) {
    const cl::Context context(rig.device, rig.properties.data());
}

void create_context_adding(Rig& rig, cl_context_properties key) {
    rig.properties.insert(rig.properties.begin(), {key, 1});
    create_context(rig);
}

void respecify_back(const Rig& rig) {
    glBindTexture(GL_TEXTURE_2D, rig.back.texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
}

void add_setup_mistakes(Scenarios& all) {
    all["no-platform"] = [](Rig& rig) {
        rig.properties.erase(rig.properties.begin(), rig.properties.begin() + 2);
        create_context(rig);
    };
    all["two-displays"] = [](Rig& rig) { create_context_adding(rig, CL_WGL_HDC_KHR); };
    all["user-sync"] = [](Rig& rig) { create_context_adding(rig, CL_CONTEXT_INTEROP_USER_SYNC); };
    all["wrong-gl-context"] = [](Rig& rig) {
        rig.properties[gl_context_value] = 1;
        create_context(rig);
    };
    all["wrong-display"] = [](Rig& rig) {
        rig.properties[display_value] = 1;
        create_context(rig);
    };
    all["plain-context"] = [](Rig& rig) {
        rig.context = cl::Context(rig.device);
        rig.share(make_texture(8));
    };
    all["incomplete-texture"] = [](Rig& rig) {
        const GLuint texture = make_texture(8);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_LINEAR);
        rig.share(texture);
    };
    all["empty-texture"] = [](Rig& rig) { rig.share(make_texture(0)); };
    all["unlisted-format"] = [](Rig& rig) { rig.share(make_texture(8, GL_RGB8)); };
    all["wrong-level"] = [](Rig& rig) {
        const cl::ImageGL image(rig.context, CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 1, make_texture(8));
    };
    all["no-access-flag"] = [](Rig& rig) {
        const cl::ImageGL image(rig.context, 0, GL_TEXTURE_2D, 0, make_texture(8));
    };
    all["gl-buffer"] = [](Rig& rig) { const cl::BufferGL buffer(rig.context, CL_MEM_READ_WRITE, 1); };
}

void add_cl_mistakes(Scenarios& all) {
    all["kernel-unacquired"] = [](Rig& rig) {
        rig.acquire(rig.back);
        rig.paint(rig.front);
    };
    all["fill-unacquired"] = [](Rig& rig) {
        rig.queue.enqueueFillImage(rig.back.image, cl_float4{}, {}, {1, 1, 1});
    };
    all["other-queue"] = [](Rig& rig) {
        rig.acquire(rig.back);
        const cl::CommandQueue first = std::exchange(rig.queue, cl::CommandQueue(rig.context, rig.device));
        rig.paint(rig.back);
    };
    all["stale-argument"] = [](Rig& rig) {
        rig.paint_kernel.setArg(0, rig.back.image);
        rig.resize(16);
        rig.queue.enqueueNDRangeKernel(rig.paint_kernel, cl::NullRange, {1, 1});
    };
    all["double-acquire"] = [](Rig& rig) {
        rig.acquire(rig.back);
        rig.acquire(rig.back);
    };
    all["release-unacquired"] = [](Rig& rig) { rig.release(rig.back); };
    all["acquire-plain-buffer"] = [](Rig& rig) {
        const std::vector<cl::Memory> buffers{cl::Buffer(rig.context, CL_MEM_READ_WRITE, 4)};
        rig.queue.enqueueAcquireGLObjects(&buffers);
    };
    all["acquire-on-worker"] = [](Rig& rig) { std::thread([&] { rig.acquire(rig.back); }).join(); };
    all["no-glfinish"] = [](Rig& rig) {
        rig.draw(rig.back);
        glFlush();
        rig.acquire(rig.back);
    };
    all["no-glfinish-after-creation"] = [](Rig& rig) { rig.acquire(rig.share(make_texture(8))); };
}

void add_gl_mistakes(Scenarios& all) {
    all["draw-acquired"] = [](Rig& rig) {
        rig.acquire(rig.back);
        rig.draw(rig.back);
    };
    all["read-acquired"] = [](Rig& rig) {
        rig.acquire(rig.back);
        std::vector<Pixel> pixels(std::size_t{canvas_side} * canvas_side);
        glBindTexture(GL_TEXTURE_2D, rig.back.texture);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    };
    all["clear-acquired"] = [](Rig& rig) {
        rig.acquire(rig.back);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, rig.back.texture, 0);
        glClear(GL_COLOR_BUFFER_BIT);
    };
    all["wait-on-kernel-only"] = [](Rig& rig) {
        rig.acquire(rig.back);
        const cl::Event painted = rig.paint(rig.back);
        rig.release(rig.back);
        painted.wait();
        rig.draw(rig.back);
    };
    all["wait-on-worker"] = [](Rig& rig) {
        rig.acquire(rig.back);
        rig.release(rig.back);
        std::thread([&] { rig.queue.finish(); }).join();
        rig.draw(rig.back);
    };
    all["respecify"] = respecify_back;
    all["move-base-level"] = [](Rig& rig) {
        glBindTexture(GL_TEXTURE_2D, rig.back.texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
    };
    all["delete"] = [](Rig& rig) { glDeleteTextures(1, &rig.back.texture); };
    all["respecify-unseen"] = [](Rig& rig) {
        rig.gl.load_glad();
        respecify_back(rig);
        rig.acquire(rig.back);
    };
    all["delete-unseen"] = [](Rig& rig) {
        rig.gl.load_glad();
        glDeleteTextures(1, &rig.back.texture);
    };
    all["draw-after-reload"] = [](Rig& rig) {
        rig.gl.load_glad();
        rig.acquire(rig.back);
        rig.draw(rig.back);
    };
}

void add_teardown_mistakes(Scenarios& all) {
    all["gl-dies-before-image"] = [](Rig& rig) { rig.gl.destroy(); };
    all["gl-dies-before-context"] = [](Rig& rig) {
        rig.front = rig.back = Target{};
        rig.gl.destroy();
    };
    all["destroy-acquired"] = [](Rig& rig) { rig.acquire(rig.back); };
    all["leak-image"] = [](Rig& rig) { clRetainMemObject(rig.back.image()); };
    all["leak-acquired"] = [](Rig& rig) {
        clRetainMemObject(rig.back.image());
        rig.acquire(rig.back);
    };
    all["leak-context"] = [](Rig& rig) { clRetainContext(rig.context()); };
    all["leak-event"] = [](Rig& rig) {
        rig.acquire(rig.back);
        clRetainEvent(rig.paint(rig.back)());
        rig.release(rig.back);
    };
}

}  // namespace

Scenarios misuses() {
    Scenarios all;
    add_setup_mistakes(all);
    add_cl_mistakes(all);
    add_gl_mistakes(all);
    add_teardown_mistakes(all);
    return all;
}

}  // namespace client
