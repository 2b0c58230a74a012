#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/engine.hpp"
#include "reference/reference.hpp"

namespace cleave::doctor {

enum class Outcome : std::uint8_t { Passed, Failed, Skipped };

/// The outcome of one check, and the text that the report shows for it.
struct Result {
    Outcome outcome = Outcome::Passed;
    std::string detail;
};

inline Result passed(std::string detail) {
    return {Outcome::Passed, std::move(detail)};
}

inline Result skipped(std::string reason) {
    return {Outcome::Skipped, std::move(reason)};
}

/// The device that a check tests, and helpers for testing it.
struct CheckContext {
    const Catalogue& catalogue;
    std::vector<Device> devices;
    Device device;
    bool is_quick = false;
    bool without_cpu = false;
    Strings preflight_server;
    std::function<void()> note_progress;  ///< call it often, or the check is taken to have hung

    /// Returns the CPU device to compare with, or null if there is none to use.
    const Device* cpu() const { return without_cpu ? nullptr : companion_cpu(device, devices); }

    /// Returns a request for the pipeline with those settings. `input` may be null if the pipeline needs
    /// none.
    Request request(const std::string& pipeline, const Image* input, std::optional<Size> size = std::nullopt,
                    const Strings& settings = {}) const;

    /// Throws unless every pixel is within `tolerance` of the bounds. The error names `what` and the first
    /// wrong pixel.
    void require_correct(const std::string& what, const Image& actual, const reference::Bounds& bounds,
                         double tolerance) const;
    void require_correct(const std::string& what, const Image& actual, const reference::Picture& expected,
                         double tolerance) const {
        require_correct(what, actual, {expected, expected}, tolerance);
    }
};

/// One named test of a device. A check fails by throwing.
struct Check {
    std::string name;
    bool is_quick;  ///< whether --quick runs it
    std::function<Result(const CheckContext&)> run;
};

/// The name of the check of the CPU device. If that check does not pass, later checks leave the CPU device
/// out, so that its errors are not blamed on a GPU.
inline constexpr const char* cpu_check = "the CPU device beside it";

/// Returns the checks in the order that they run. The first only finds the device. Listing the checks does
/// not call any driver.
std::vector<Check> all_checks(const Catalogue& catalogue);

std::vector<Check> transfer_checks();
std::vector<Check> kernel_checks();
std::vector<Check> sharing_checks();
std::vector<Check> speed_checks(const Catalogue& catalogue);

/// A request for the `field` pipeline on a rough grid, with the bounds of the correct picture.
struct FieldCase {
    Request request;
    reference::Bounds bounds;

    /// Rounding a mean to 8 bits changes it by up to half a level.
    static constexpr double tolerance = 0.51 / 255;
};
FieldCase field_case(const CheckContext& context, const Image& grid, Size size, int radius);

}  // namespace cleave::doctor
