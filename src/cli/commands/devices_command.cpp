#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands/commands.hpp"
#include "cli/report.hpp"
#include "core/error.hpp"
#include "core/timing/statistics.hpp"
#include "display/gl_context.hpp"
#include "interop/gl_connection.hpp"
#include "startup/drivers.hpp"

namespace cleave {
namespace {

struct DevicesOptions {
    bool json = false, egl = false;
};

/// Sharing says whether a device can share textures with OpenGL, and why.
struct Sharing {
    std::optional<bool> works;  ///< This is empty if sharing could not be tried.
    std::string reason;
};

/// A TestContext holds a GL context to try sharing with, or the reason that there is none.
struct TestContext {
    std::unique_ptr<GlContext> context;
    std::string failure;
};

TestContext open_test_context(const std::vector<Device>& devices, bool egl) {
    if (std::ranges::none_of(devices, &Device::offers_gl_sharing)) return {};
    try {
        return {make_offscreen_context(egl), ""};
    } catch (const Error& error) {
        return {nullptr, error.what()};
    }
}

Sharing try_sharing(const Device& device, const TestContext& gl, const Catalogue& catalogue) {
    if (const auto obstacle = sharing_obstacle(device)) return {false, *obstacle};
    if (!gl.context) return {std::nullopt, gl.failure};
    try {
        const GlConnection connection = connect_to_gl(device, InteropMode::Auto, catalogue);
        return {connection.shared, connection.reason};
    } catch (const std::exception& error) {
        return {false, describe(error)};
    }
}

Json device_json(const Device& device, const Sharing& sharing, bool is_default) {
    const auto& image = device.largest_image;
    return {{"index", device.index},
            {"name", device.name},
            {"type", device.type_name()},
            {"default", is_default},
            {"vendor", device.vendor},
            {"platform", device.platform_name},
            {"version", device.version},
            {"driver", device.driver},
            {"compute_units", device.compute_units},
            {"memory_bytes", device.memory},
            {"largest_allocation_bytes", device.largest_allocation},
            {"local_memory_bytes", device.local_memory},
            {"max_work_group_size", device.max_group_size},
            {"image_support", image.has_value()},
            {"largest_image", image ? Json{image->width, image->height} : Json()},
            {"gl_sharing", sharing.works ? Json(*sharing.works) : Json()},
            {"gl_sharing_reason", sharing.reason}};
}

void print_device(const Device& device, const Sharing& sharing, bool is_default) {
    const auto row = [](std::string_view name, const auto& value) {
        fmt::print("   {:<20}{}\n", name, value);
    };
    const auto& image = device.largest_image;
    fmt::print("{}{}  {}{}\n", device.index > 0 ? "\n" : "", device.index, device.name,
               is_default ? "  (default)" : "");
    row("type", device.type_name());
    row("version", device.version);
    row("driver", device.platform_name + " " + device.driver);
    row("compute units", device.compute_units);
    row("memory", format_binary_bytes(device.memory));
    row("largest allocation", format_binary_bytes(device.largest_allocation));
    row("local memory", format_binary_bytes(device.local_memory));
    row("largest work-group", device.max_group_size);
    row("image support", image ? fmt::format("yes, up to {}x{}", image->width, image->height) : "no");
    row("GL sharing", fmt::format("{}: {}",
                                  !sharing.works   ? "unknown"
                                  : *sharing.works ? "yes"
                                                   : "no",
                                  sharing.reason));
}

void run_devices(const DevicesOptions& options, const Catalogue& catalogue) {
    const std::vector<Device> devices = start_drivers();
    const TestContext gl = open_test_context(devices, options.egl);
    const Device chosen = choose_device(devices, "", gl.context ? device_driving_gl(devices) : cl::Device());
    const Strings notes = unused_gpu_notes(devices);

    Json report{{"devices", Json::array()}, {"unused_gpus", notes}};
    for (const Device& device : devices) {
        const Sharing sharing = try_sharing(device, gl, catalogue);
        if (options.json)
            report["devices"].push_back(device_json(device, sharing, device.index == chosen.index));
        else
            print_device(device, sharing, device.index == chosen.index);
    }
    if (options.json) return print_json(report);
    for (const std::string& note : notes) fmt::print("\n{}\n", note);
}

}  // namespace

void add_devices_command(CommandLine& line) {
    const auto options = std::make_shared<DevicesOptions>();
    const auto run = [options](const Catalogue& catalogue) { run_devices(*options, catalogue); };
    Command& command =
        line.add("devices", "List OpenCL devices, their limits, and whether they share with OpenGL",
                 options->json, run);
    command.flag("--egl", options->egl, "Try sharing on EGL instead of GLX");
}

}  // namespace cleave
