#include "doctor/check.hpp"

#include <fmt/ranges.h>

#include "core/error.hpp"

namespace cleave::doctor {
namespace {

Result describe_device(const CheckContext& context) {
    const Device& device = context.device;
    Strings lines{fmt::format("{} ({})", device.name, device.type_name()),
                  fmt::format("{}, driver {}, {}", device.platform_name, device.driver, device.version),
                  fmt::format("{} compute units, {} of memory, {} of local memory, work-groups of up to {}",
                              device.compute_units, format_binary_bytes(device.memory),
                              format_binary_bytes(device.local_memory), device.max_group_size)};
    if (device.type != Device::Type::Gpu || device.name.starts_with("llvmpipe"))
        lines.emplace_back("This is not a real GPU, so the times below are not a GPU's.");
    for (const Device& other : context.devices)
        if (other.index != device.index)
            lines.push_back(
                fmt::format("--device {} is {} ({})", other.index, other.name, other.type_name()));
    for (const std::string& note : unused_gpu_notes(context.devices)) lines.push_back(note);
    return passed(fmt::format("{}", fmt::join(lines, "\n")));
}

Result check_cpu(const CheckContext& context) {
    if (context.cpu() == nullptr) return skipped("there is no second, CPU device to compare with");
    Executor executor(*context.cpu());
    const Image grid = reference::rough_grid({203, 77});
    context.require_correct(
        "a copy", Engine(context.catalogue, executor).prepare(context.request("copy", &grid))->run.render({}),
        reference::Picture(grid), 0);
    return passed("it builds and runs a kernel, so it is timed too");
}

}  // namespace

Request CheckContext::request(const std::string& pipeline, const Image* input, std::optional<Size> size,
                              const Strings& settings) const {
    Request result{with_inputs(catalogue.open(pipeline), input != nullptr ? 1 : 0)};
    if (input != nullptr) result.inputs.push_back({"input", ImageHandle(*input)});
    result.sizing.exact = size;
    for (const std::string& setting : settings) apply_setting(result.chain, setting);
    return result;
}

void CheckContext::require_correct(const std::string& what, const Image& actual,
                                   const reference::Bounds& bounds, double tolerance) const {
    if (const auto wrong = reference::first_wrong(actual, bounds, tolerance))
        throw Error("{}: {}", what, *wrong);
    note_progress();
}

std::vector<Check> all_checks(const Catalogue& catalogue) {
    std::vector<Check> checks{{"device", true, describe_device}, {cpu_check, true, check_cpu}};
    for (const auto& more : {transfer_checks(), kernel_checks(), sharing_checks(), speed_checks(catalogue)})
        checks.insert(checks.end(), more.begin(), more.end());
    return checks;
}

// The turbo colour table is used because its neighbouring entries differ the most, so a wrong index shows.
FieldCase field_case(const CheckContext& context, const Image& grid, Size size, int radius) {
    return {context.request("field", &grid, size,
                            {"map=turbo", "min=0.1", "max=0.9", fmt::format("radius={}", radius)}),
            reference::field(grid, {.size = size,
                                    .table = &context.catalogue.table("turbo"),
                                    .limits = {0.1, 0.9},
                                    .radius = radius})};
}

}  // namespace cleave::doctor
