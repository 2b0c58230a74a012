#pragma once

#include <functional>

#include "engine/engine.hpp"
#include "reference/reference.hpp"

namespace cleave::doctor {

enum class Outcome : std::uint8_t { Passed, Failed, Skipped };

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

/// What a check works on.
struct CheckContext {
    const Catalogue& catalogue;
    std::vector<Device> devices;
    Device device;
    bool is_quick = false;
    bool without_cpu = false;
    Strings preflight_server;
    std::function<void()> note_progress;  ///< a check that is long silent is taken to have hung

    const Device* cpu() const { return without_cpu ? nullptr : cpu_beside(device, devices); }

    /// The pipeline with those settings. `input` may be null for a pipeline that needs none.
    Request request(const std::string& pipeline, const Image* input, std::optional<Size> size = std::nullopt,
                    const Strings& settings = {}) const;

    /// Throws, naming `what` and the first wrong pixel, unless all are within `tolerance` of the bounds.
    void require_right(const std::string& what, const Image& actual, const reference::Bounds& bounds,
                       double tolerance) const;
    void require_right(const std::string& what, const Image& actual, const reference::Picture& expected,
                       double tolerance) const {
        require_right(what, actual, {expected, expected}, tolerance);
    }
};

/// A check fails by throwing.
struct Check {
    std::string name;
    bool is_quick;  ///< it is among those that --quick runs
    std::function<Result(const CheckContext&)> run;
};

/// If this one does not pass, the later ones leave the CPU device out, so that its faults are not laid to a
/// GPU.
inline constexpr const char* cpu_check = "the CPU device beside it";

/// In the order that they run. The first only finds the device. Listing them calls no driver.
std::vector<Check> all_checks(const Catalogue& catalogue);

std::vector<Check> transfer_checks();
std::vector<Check> kernel_checks();
std::vector<Check> sharing_checks();
std::vector<Check> speed_checks(const Catalogue& catalogue);

/// The `field` pipeline on a rough grid, with its right picture.
struct FieldCase {
    Request request;
    reference::Bounds bounds;

    /// Rounding a mean to 8 bits costs half a level.
    static constexpr double tolerance = 0.51 / 255;
};
FieldCase field_case(const CheckContext& context, const Image& grid, Size size, int radius);

}  // namespace cleave::doctor
