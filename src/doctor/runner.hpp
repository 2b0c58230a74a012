#pragma once

#include "doctor/check.hpp"
#include "platform/process_channel.hpp"

// Each check runs in a process of its own, so a driver that crashes or hangs fails only that one.
namespace cleave::doctor {

struct Choices {
    std::string program;  ///< that runs each check, as `PROGRAM doctor --check NAME`
    std::string device;   ///< as --device takes it
    bool is_quick = false;
    bool without_cpu = false;  ///< leave out the CPU device beside it
};

/// Tells of each check as it ends. No detail names the user, the host or a path. It calls no driver itself.
void run_checks(const Catalogue& catalogue, Choices choices,
                const std::function<void(const std::string& name, const Result&)>& tell);

/// The child's side, which `cleave doctor --check NAME` runs.
/// `find_devices` is called as a part of the check, so that its failure is reported too.
void serve_check(const ProcessChannel& parent, const Catalogue& catalogue, const Choices& choices,
                 const std::string& name, const std::function<std::vector<Device>()>& find_devices);

}  // namespace cleave::doctor
