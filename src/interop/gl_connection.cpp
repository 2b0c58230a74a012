#include "interop/gl_connection.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "core/error.hpp"
#include "display/gl_context.hpp"
#include "interop/gl_binding.hpp"
#include "interop/shared_texture.hpp"

namespace cleave {
namespace {

/// Throws unless a picture that a kernel writes arrives in OpenGL. This is the only proof of sharing, because
/// some drivers create contexts that cannot share. Two pictures are sent, to detect a texture that is updated
/// only once.
void self_test(Executor& executor, const Catalogue& catalogue) {
    constexpr Size size{24, 16};
    const SharedTexture shared(executor, size);
    cl::Kernel kernel = executor.programs().kernel(catalogue.engine_source("self_test.cl"), "self_test");
    for (const int seed : {1, 2}) {
        TextureAcquisition acquisition(executor, shared);
        set_arguments(kernel, 0, shared.image(), seed);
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

GlConnection share(const Device& device, const Catalogue& catalogue) {
    if (const auto obstacle = sharing_obstacle(device)) throw Error("{}", *obstacle);
    if (!drives_gl(device)) throw Error("OpenGL draws with another device, {}", gl_renderer());
    const GlBinding binding = current_gl_binding();
    auto executor = std::make_unique<Executor>(device, binding.properties);
    self_test(*executor, catalogue);
    auto presenter = make_shared_presenter(*executor);
    return {std::move(executor), std::move(presenter), true,
            fmt::format("the self-test passed on {}", binding.api)};
}

}  // namespace

GlConnection connect_to_gl(const Device& device, InteropMode mode, const Catalogue& catalogue) {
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

GlConnection connect_by_copying(const Device& device, std::string reason) {
    auto executor = std::make_unique<Executor>(device);
    auto presenter = make_copy_presenter(*executor, fastest_copy_method(*executor));
    return {std::move(executor), std::move(presenter), false, std::move(reason)};
}

cl::Device device_driving_gl(const std::vector<Device>& devices) {
    for (const Device& device : devices)
        if (device.offers_gl_sharing && drives_gl(device)) return device.handle;
    return {};
}

std::optional<std::string> sharing_obstacle(const Device& device) {
    if (!device.offers_gl_sharing) return "the driver lacks cl_khr_gl_sharing";
    if (!device.largest_image) return "the device has no image support";
    return std::nullopt;
}

GlConnection connect_wanted_device(const std::vector<Device>& devices, const std::string& wanted,
                                   InteropMode mode, const Catalogue& catalogue) {
    // Copy mode is the workaround for drivers that crash when asked about OpenGL, so it must not ask them.
    const cl::Device preferred = mode == InteropMode::Copy ? cl::Device() : device_driving_gl(devices);
    return connect_to_gl(choose_device(devices, wanted, preferred), mode, catalogue);
}

}  // namespace cleave
