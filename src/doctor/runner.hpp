#pragma once

#include <functional>
#include <string>
#include <vector>

#include "doctor/check.hpp"
#include "platform/process_channel.hpp"

// Each check runs in a process of its own, so a driver that crashes or hangs fails only that one.
namespace cleave::doctor {

/// The options for a run of the checks.
struct DoctorSettings {
    std::string program;  ///< the executable that runs each check, as `PROGRAM doctor --check NAME`
    std::string device;   ///< as --device takes it
    bool is_quick = false;
    bool without_cpu = false;  ///< do not compare with the CPU device
};

/// Runs the checks, and calls `on_result` as each one ends. No detail names the user, the host or a path.
/// Only the child processes call a driver.
void run_checks(const Catalogue& catalogue, DoctorSettings settings,
                const std::function<void(const std::string& name, const Result&)>& on_result);

/// Runs one check in the child process, for `cleave doctor --check NAME`, and sends the result to `parent`.
/// `find_devices` is called as a part of the check, so that its failure is reported too.
void serve_check(const ProcessChannel& parent, const Catalogue& catalogue, const DoctorSettings& settings,
                 const std::string& name, const std::function<std::vector<Device>()>& find_devices);

}  // namespace cleave::doctor
