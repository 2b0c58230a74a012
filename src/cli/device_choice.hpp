#pragma once

#include "cli/options.hpp"
#include "engine/engine.hpp"
#include "interop/gl_connection.hpp"

// Where the command line asks for the work to run.
namespace cleave {

/// Where users' code is tried before it runs on the device; null after --no-trial.
std::shared_ptr<Preflight> preflight_for(const Options& options, const Device& device,
                                         Preflight::Purpose purpose = Preflight::Purpose::Command);

/// Throws if they are the same device.
void require_two_devices(const Device& one, const Device& other);

/// The device that was asked for, tied to the current GL context in the way that was asked for.
GlConnection connect_as_asked(const Options& options, const std::vector<Device>& devices,
                              const Catalogue& catalogue);

}  // namespace cleave
