#include "interop/connection.hpp"

#include <cmath>

#include "core/error.hpp"
#include "display/gl_context.hpp"
#include "interop/shared_texture.hpp"

namespace cleave {
namespace {

std::vector<cl_context_properties> gl_properties() {
    const NativeGl gl = current_native_gl();
    return {CL_GL_CONTEXT_KHR, reinterpret_cast<cl_context_properties>(gl.context),
            gl.is_egl ? CL_EGL_DISPLAY_KHR : CL_GLX_DISPLAY_KHR,
            reinterpret_cast<cl_context_properties>(gl.display)};
}

/// Drivers say "none" in three ways: an error, a size of zero, or a null device.
bool drives_gl(const Device& device) {
    using Query =
        cl_int(CL_API_CALL*)(const cl_context_properties*, cl_uint, std::size_t, void*, std::size_t*);
    const auto query = reinterpret_cast<Query>(
        clGetExtensionFunctionAddressForPlatform(device.platform(), "clGetGLContextInfoKHR"));
    std::vector<cl_context_properties> properties = gl_properties();
    properties.insert(properties.end(),
                      {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(device.platform()), 0});
    cl_device_id driver = nullptr;
    return query != nullptr &&
           query(properties.data(), CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof(cl_device_id), &driver,
                 nullptr) == CL_SUCCESS &&
           driver == device.handle();
}

/// Drivers make contexts that cannot share, so the only proof is a picture that arrives. It is sent
/// twice, to catch a texture that is shared once and then goes stale.
void self_test(Executor& executor, const Catalogue& catalogue) {
    constexpr Size size{24, 16};
    const SharedTexture shared(executor, size);
    cl::Kernel kernel = executor.programs().kernel(catalogue.engine_source("self_test.cl"), "self_test");
    for (const int seed : {1, 2}) {
        Acquisition acquisition(executor, shared);
        kernel.setArg(0, shared.image());
        kernel.setArg(1, seed);
        executor.queue().enqueueNDRangeKernel(kernel, cl::NullRange, {size.width, size.height});
        acquisition.release();

        const Image seen = shared.texture().download();
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                const std::array written{x, 64 + y, 128 + seed, 255 - x - y};
                for (int channel = 0; channel < 4; ++channel)
                    if (std::lround(seen.at(x, y, channel) * 255) != written.at(channel))
                        throw Error("the self-test's pixels did not reach OpenGL");
            }
        }
    }
}

Connection share(const Device& device, const Catalogue& catalogue) {
    if (const auto obstacle = obstacle_to_sharing(device)) throw Error("{}", *obstacle);
    if (!drives_gl(device)) throw Error("OpenGL draws with another device, {}", gl_renderer());
    auto executor = std::make_unique<Executor>(device, gl_properties());
    self_test(*executor, catalogue);
    auto presenter = make_shared_presenter(*executor);
    return {std::move(executor), std::move(presenter), true,
            fmt::format("the self-test passed on {}", current_native_gl().is_egl ? "EGL" : "GLX")};
}

}  // namespace

Connection connect_to_gl(const Device& device, InteropMode mode, const Catalogue& catalogue) {
    std::string reason = "--interop copy was given";
    try {
        if (mode != InteropMode::Copy) return share(device, catalogue);
    } catch (const std::exception& error) {
        reason = describe(error);
    }
    if (mode == InteropMode::Shared)
        throw Error("{} cannot share textures with OpenGL: {}", device.name, reason);
    return connect_by_copying(device, reason);
}

Connection connect_by_copying(const Device& device, std::string reason) {
    auto executor = std::make_unique<Executor>(device);
    auto presenter = make_copy_presenter(*executor, fastest_copy_method(*executor));
    return {std::move(executor), std::move(presenter), false, std::move(reason)};
}

cl::Device device_driving_gl(const std::vector<Device>& devices) {
    for (const Device& device : devices)
        if (device.offers_gl_sharing && drives_gl(device)) return device.handle;
    return {};
}

std::optional<std::string> obstacle_to_sharing(const Device& device) {
    if (!device.offers_gl_sharing) return "the driver lacks cl_khr_gl_sharing";
    if (!device.largest_image) return "the device has no image support";
    return std::nullopt;
}

}  // namespace cleave
