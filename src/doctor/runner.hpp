#pragma once

#include "doctor/check.hpp"

// Each check runs in a process of its own, so a driver that crashes or hangs fails only that one.
namespace cleave::doctor {

struct Choices {
    std::string device;  ///< as --device takes it
    bool is_quick = false;
    bool without_cpu = false;  ///< leave out the CPU device beside it
};

/// Tells of each check as it ends. No detail names the user, the host or a path. It calls no driver itself.
void run_checks(const Catalogue& catalogue, Choices choices,
                const std::function<void(const std::string& name, const Result&)>& tell);

/// The child's side, which `cleave doctor --check NAME` runs.
void serve_check(const Catalogue& catalogue, const Choices& choices, const std::string& name);

}  // namespace cleave::doctor
