#include "cli/device_choice.hpp"

#include "core/error.hpp"

namespace cleave {

std::shared_ptr<Preflight> preflight_for(const Options& options, const Device& device,
                                         Preflight::Purpose purpose) {
    return options.no_preflight ? nullptr : std::make_shared<Preflight>(device, purpose);
}

void require_two_devices(const Device& one, const Device& other) {
    if (one.index == other.index) throw Error("a race needs a second device; `cleave devices` lists them");
}

GlConnection connect_as_asked(const Options& options, const std::vector<Device>& devices,
                              const Catalogue& catalogue) {
    const InteropMode mode = options.interop == "shared" ? InteropMode::Shared
                             : options.interop == "copy" ? InteropMode::Copy
                                                         : InteropMode::Auto;
    // Copying is the way round a driver that crashes when it is asked about OpenGL.
    const cl::Device preferred = mode == InteropMode::Copy ? cl::Device() : device_driving_gl(devices);
    return connect_to_gl(choose_device(devices, options.device, preferred), mode, catalogue);
}

}  // namespace cleave
