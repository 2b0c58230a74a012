#pragma once

#include "app/options.hpp"
#include "engine/engine.hpp"
#include "interop/connection.hpp"

// Where the command line asks for the work to run.
namespace cleave {

/// Where users' code is tried before it runs on the device; null after --no-trial.
std::shared_ptr<Trial> trial_for(const Options& options, const Device& device,
                                 Trial::Purpose purpose = Trial::Purpose::Command);

/// Throws if they are the same device.
void require_rivals(const Device& one, const Device& other);

/// The device that was asked for, tied to the current GL context in the way that was asked for.
Connection connect_as_asked(const Options& options, const std::vector<Device>& devices,
                            const Catalogue& catalogue);

}  // namespace cleave
