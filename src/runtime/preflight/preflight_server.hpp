#pragma once

#include <functional>

#include "catalogue/catalogue.hpp"
#include "platform/process_channel.hpp"
#include "runtime/device/device.hpp"

namespace cleave {

/// Runs the child's side of a preflight. It runs the plans that the parent sends, and returns when the parent
/// has gone. After a kernel hangs or the device is lost, any clean-up would hang too, so it calls
/// `exit_at_once`, which must not return.
void serve_preflights(const ProcessChannel& parent, const Device& device, const Catalogue& catalogue,
                      const std::function<void()>& exit_at_once);

}  // namespace cleave
