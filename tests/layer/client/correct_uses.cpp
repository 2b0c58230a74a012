// These scenarios use sharing correctly, so the layer must accept them and deliver the right pixels.

#include "rig.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>
#include <thread>

namespace client {
namespace {

void expect(bool holds, const char* claim) {
    if (!holds) throw std::runtime_error(fmt::format("not true: {}", claim));
}

/// Draws `target`, and compares the canvas with what `expected` gives for each x and y.
void expect_drawn(const Rig& rig, const Target& target, const std::function<Pixel(int, int)>& expected) {
    rig.draw(target);
    std::vector<Pixel> pixels(static_cast<std::size_t>(target.side) * target.side);
    glReadPixels(0, 0, target.side, target.side, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    for (int index = 0; const Pixel& pixel : pixels) {
        const Pixel wanted = expected(index % target.side, index / target.side);
        if (pixel != wanted)
            throw std::runtime_error(fmt::format("pixel {} is {}, not {}", index, pixel, wanted));
        ++index;
    }
    expect(glGetError() == GL_NO_ERROR, "GL has no error");
}

void expect_frame(const Rig& rig, const Target& target, int frame) {
    expect_drawn(rig, target, [&](int x, int y) {
        return Pixel{std::uint8_t(x), std::uint8_t(y), std::uint8_t(frame), 200};
    });
}

void run_frame(Rig& rig, int frame) {
    glFinish();
    rig.acquire(rig.back);
    const cl::Event painted = rig.paint(rig.back, frame);
    rig.queue.flush();
    do {
        rig.draw(rig.front);
    } while (painted.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE);
    const cl::Event released = rig.release(rig.back);
    if (frame % 2 == 0) {
        released.wait();
    } else {
        rig.queue.finish();
    }
    std::swap(rig.front, rig.back);
    expect_frame(rig, rig.front, frame);
}

void frames(Rig& rig) {
    for (int frame = 0; frame < 20; ++frame) {
        if (frame == 10) rig.resize(16);
        run_frame(rig, frame);
    }
}

void launch_number(const Rig& rig, const cl::Buffer& buffer, std::size_t items) {
    cl::Kernel kernel(rig.program, "number");
    kernel.setArg(0, buffer);
    cl::Event event;
    rig.queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, items, nullptr, &event);
}

void frames_beside_worker(Rig& rig) {
    const std::jthread worker([&](const std::stop_token& stop) {
        std::array<cl_int, 64> numbers{};
        const cl::Buffer buffer(rig.context, CL_MEM_READ_WRITE, sizeof numbers);
        do {
            launch_number(rig, buffer, numbers.size());
            rig.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof numbers, numbers.data());
            rig.queue.finish();
        } while (!stop.stop_requested());
    });
    for (int round = 0; round < 10; ++round) frames(rig);
}

/// Checks that the texture is magenta until the release has been waited on. Reloading GLAD removes the
/// layer's hooks, so the early draw is not reported as a violation.
void poison_until_wait(Rig& rig) {
    rig.acquire(rig.back);
    rig.paint(rig.back, 7).wait();
    const cl::Event released = rig.release(rig.back);
    rig.gl.load_glad();
    expect_drawn(rig, rig.back, [](int, int) { return Pixel{255, 0, 255, 255}; });
    released.wait();
    expect_frame(rig, rig.back, 7);
}

void acquire_keeps_pixels(Rig& rig) {
    run_frame(rig, 3);
    rig.front = rig.share(rig.front.texture);  // This new image has never held the pixels.
    glFinish();
    rig.acquire(rig.front);
    rig.release(rig.front);
    rig.acquire(rig.front);
    rig.release(rig.front).wait();
    expect_frame(rig, rig.front, 3);
}

void gl_state_survives(Rig& rig) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    const std::map<GLenum, GLint> state{{GL_TEXTURE_BINDING_2D, rig.front.texture},
                                        {GL_PIXEL_UNPACK_BUFFER_BINDING, buffer},
                                        {GL_UNPACK_ROW_LENGTH, 5}};
    glBindTexture(GL_TEXTURE_2D, rig.front.texture);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 5);
    rig.acquire(rig.back);
    rig.paint(rig.back, 1);
    rig.release(rig.back).wait();
    for (const auto& [name, before] : state) {
        GLint after = 0;
        glGetIntegerv(name, &after);
        expect(after == before, "GL's state is restored");
    }
    expect_frame(rig, rig.back, 1);
}

void float_texture(Rig& rig) {
    rig.back = rig.share(make_texture(canvas_side, GL_RGBA32F));
    run_frame(rig, 5);
}

/// Transfers 1, 20, 300, 4000 and 50000 bytes by five different calls, so that each call shows up as its own
/// digit in the layer's total.
void host_traffic(Rig& rig) {
    std::vector<char> host(50000);
    const cl::Buffer buffer(rig.context, CL_MEM_READ_WRITE, 300);
    rig.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, 1, host.data());
    rig.queue.enqueueReadBufferRect(buffer, CL_TRUE, {}, {}, {10, 2, 1}, 0, 0, 0, 0, host.data());
    rig.queue.enqueueUnmapMemObject(buffer, rig.queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, 0, 300));
    const cl::Image2D image(rig.context, CL_MEM_READ_WRITE, {CL_RGBA, CL_UNORM_INT8}, 4, 250);
    rig.queue.enqueueReadImage(image, CL_TRUE, {}, {4, 250, 1}, 0, 0, host.data());
    make_texture(125);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 125, 100, GL_RGBA, GL_UNSIGNED_BYTE, host.data());
}

cl_int status_of(const std::function<void()>& action) {
    try {
        action();
        return CL_SUCCESS;
    } catch (const cl::Error& error) {
        return error.err();
    }
}

/// Prints the properties and error codes that the layer's modes can change.
void probe(Rig& rig) {
    const auto print = [](const char* name, auto value) { fmt::print("{}={}\n", name, value); };
    const auto finds = [&](cl_device_type type) {
        cl_uint count = 0;
        return clGetDeviceIDs(rig.platform(), type, 0, nullptr, &count) == CL_SUCCESS;
    };
    const auto offers = [&](const char* extension) {
        return rig.device.getInfo<CL_DEVICE_EXTENSIONS>().find(extension) != std::string::npos;
    };
    const cl::Buffer small(rig.context, CL_MEM_READ_WRITE, (1 << 20) - 4);
    const cl::Buffer large(rig.context, CL_MEM_READ_WRITE, 1 << 20);
    print("sharing", offers("cl_khr_gl_sharing"));
    print("gl_event", offers("cl_khr_gl_event"));
    print("bgra", rig.back.image.getImageInfo<CL_IMAGE_FORMAT>().image_channel_order == CL_BGRA);
    print("is_gpu", rig.device.getInfo<CL_DEVICE_TYPE>() == CL_DEVICE_TYPE_GPU);
    print("finds_gpu", finds(CL_DEVICE_TYPE_GPU));
    print("finds_cpu", finds(CL_DEVICE_TYPE_CPU));
    print("device_limit_64", rig.device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>() == 64);
    print("kernel_limit_64", rig.paint_kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(rig.device) == 64);
    print("launch_64", status_of([&] { launch_number(rig, small, 64); }));
    print("launch_65", status_of([&] { launch_number(rig, small, 65); }));
    print("launch_large", status_of([&] { launch_number(rig, large, 64); }));
    print("fill_large", status_of([&] { rig.queue.enqueueFillBuffer(large, 0, 0, 4); }));
    print("migrate_large", status_of([&] { rig.queue.enqueueMigrateMemObjects({large}, 0); }));
    print("map_large", status_of([&] {
              rig.queue.enqueueUnmapMemObject(large,
                                              rig.queue.enqueueMapBuffer(large, CL_TRUE, CL_MAP_READ, 0, 4));
          }));
    print("arg_info", status_of([&] { rig.paint_kernel.getArgInfo<CL_KERNEL_ARG_NAME>(0); }));
}

/// This scenario is correct only if the driver offers cl_khr_gl_event.
void gl_sync(Rig& rig) {
    const auto create = reinterpret_cast<decltype(&clCreateEventFromGLsyncKHR)>(
        clGetExtensionFunctionAddressForPlatform(rig.platform(), "clCreateEventFromGLsyncKHR"));
    cl_int status = CL_INVALID_VALUE;
    cl_event event = create(rig.context(), glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), &status);
    expect(!event && status == CL_SUCCESS, "the event is null, with success");
}

}  // namespace

Scenarios correct_uses() {
    return {{"frames", frames},
            {"frames-beside-worker", frames_beside_worker},
            {"poison-until-wait", poison_until_wait},
            {"acquire-keeps-pixels", acquire_keeps_pixels},
            {"gl-state-survives", gl_state_survives},
            {"float-texture", float_texture},
            {"host-traffic", host_traffic},
            {"probe", probe},
            {"gl-sync", gl_sync}};
}

}  // namespace client
