#pragma once

#include "interop/presenter.hpp"

namespace cleave {

enum class InteropMode { Auto, Shared, Copy };

/// A device tied to the current GL context, which must outlive this.
struct GlConnection {
    std::unique_ptr<Executor> executor;
    std::unique_ptr<Presenter> presenter;
    bool shared = false;
    std::string reason;  ///< how it shares, or why it copies
};

/// Shares if a self-test shows that it works, and otherwise copies; `Shared` throws the reason instead.
GlConnection connect_to_gl(const Device& device, InteropMode mode, const Catalogue& catalogue);

/// Connects the device that `choose_device` finds for `wanted`, preferring the one that drives the GL
/// context.
GlConnection connect_wanted_device(const std::vector<Device>& devices, const std::string& wanted,
                                   InteropMode mode, const Catalogue& catalogue);

/// Copies, for that reason.
GlConnection connect_by_copying(const Device& device, std::string reason);

/// The device that drives the current GL context; null if no driver claims it.
cl::Device device_driving_gl(const std::vector<Device>& devices);

/// Why the device cannot share with any context, if that shows without trying.
std::optional<std::string> obstacle_to_sharing(const Device& device);

}  // namespace cleave
