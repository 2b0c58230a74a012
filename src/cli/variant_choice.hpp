#pragma once

#include "cli/options.hpp"
#include "engine/request.hpp"
#include "runtime/device/device.hpp"

// Which way of cutting a chain the command line asks for.
namespace cleave {

/// Its name, or nothing for the default. Cuts that are given as options join the chain as a variant.
std::string variant_asked_for(Chain& chain, const Options& options);

/// Adds what `cleave tune` has found, if anything, as a variant that runs unless another was asked for.
void use_tuning(Request& request, const Options& options, const Catalogue& catalogue, const Device& device);

/// Adds it as one more of those that variants_to_run gives.
void include_tuning(Request& request, const Options& options, const Catalogue& catalogue,
                    const Device& device);

/// The variant that was asked for, or else all of them.
Strings variants_to_run(const Request& request);

}  // namespace cleave
