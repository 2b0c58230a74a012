#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "interop/presenter.hpp"

namespace cleave {

enum class InteropMode { Auto, Shared, Copy };

/// A device that is set up to present frames in the current GL context. That context must outlive the
/// connection.
struct GlConnection {
    std::unique_ptr<Executor> executor;
    std::unique_ptr<Presenter> presenter;
    bool shared = false;
    std::string reason;  ///< how it shares, or why it copies
};

/// Connects by sharing textures if a self-test shows that sharing works, and otherwise by copying. In mode
/// `Shared`, it throws instead of falling back to copying.
GlConnection connect_to_gl(const Device& device, InteropMode mode, const Catalogue& catalogue);

/// Connects the device that `choose_device` finds for `wanted`. The device that drives the GL context is
/// preferred.
GlConnection connect_wanted_device(const std::vector<Device>& devices, const std::string& wanted,
                                   InteropMode mode, const Catalogue& catalogue);

/// Connects by copying, and records `reason` as the explanation.
GlConnection connect_by_copying(const Device& device, std::string reason);

/// Returns the device that drives the current GL context, or a null device if no driver claims the context.
cl::Device device_driving_gl(const std::vector<Device>& devices);

/// Returns why the device cannot share with any GL context, if that is known without trying.
std::optional<std::string> sharing_obstacle(const Device& device);

}  // namespace cleave
