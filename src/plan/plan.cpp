#include "plan/plan.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.hpp"
#include "core/rounding.hpp"

namespace cleave {
namespace {

struct NamedShape {
    std::string_view name;
    Shape shape;
};
constexpr std::array<NamedShape, 6> shapes{{{"cpu", {DeviceClass::Cpu, true, false}},
                                            {"cpu-portable", {DeviceClass::Cpu, true, true}},
                                            {"cpu-generated", {DeviceClass::Cpu, false, false}},
                                            {"gpu", {DeviceClass::Gpu, true, false}},
                                            {"gpu-tall", {.device_class = DeviceClass::Gpu, .rows = 32}},
                                            {"gpu-generated", {DeviceClass::Gpu, false, false}}}};

template <typename Test>
bool has_argument(const Plan& plan, Test test) {
    return std::ranges::any_of(
        plan.launches, [&](const Launch& launch) { return std::ranges::any_of(launch.arguments, test); });
}

}  // namespace

void Launch::cover(Extent wanted, Extent group) {
    group_size = group;
    grouping.wanted = wanted;
    if (grouping.is_per_pixel) grouping.tile = Size{static_cast<int>(group[0]), static_cast<int>(group[1])};
    for (const std::size_t axis : {0, 1}) items.at(axis) = up_to_multiple(wanted.at(axis), group.at(axis));
}

CommandKind Launch::command_kind() const {
    return kind == Kind::Kernel ? CommandKind::Kernel
           : kind == Kind::Host ? CommandKind::Host
                                : CommandKind::Transfer;
}

int Plan::turns_of(std::size_t launch) const {
    for (const Loop& loop : loops)
        if (loop.first <= launch && launch < loop.end) return loop.turns;
    return 1;
}

int Plan::kernel_launches(std::int64_t steps) const {
    std::int64_t count = 0;
    for (std::size_t i = 0; i < launches.size(); ++i)
        if (launches[i].is_timed() && launches[i].kind == Launch::Kind::Kernel)
            count += turns_of(i) * (launches[i].phase == Phase::Step ? steps : 1);
    return static_cast<int>(count);
}

std::size_t Plan::bytes_moved_by(const Launch& launch) const {
    std::set<std::size_t> seen;
    std::size_t bytes = 0;
    for (const Argument& argument : launch.arguments) {
        if (std::holds_alternative<argument::SharedImage>(argument))
            bytes += size.area() * pixel_bytes(Format::Rgba8);
        const auto* buffer = std::get_if<argument::Buffer>(&argument);
        if (buffer == nullptr || !seen.insert(buffer->index).second) continue;
        const BufferLayout& layout = buffers[buffer->index].layout;
        // A kernel works in place so as to touch only a part.
        const std::size_t most = launch.is_in_place ? launch.items[0] * launch.items[1] : layout.size.area();
        bytes += std::min(most, layout.size.area()) * pixel_bytes(layout.format);
    }
    return bytes;
}

std::size_t Plan::bytes_written_by(const Launch& launch) const {
    std::size_t bytes = 0;
    for (const std::size_t buffer : launch.written) {
        const BufferLayout& layout = buffers[buffer].layout;
        bytes += layout.size.area() * pixel_bytes(layout.format);
    }
    return bytes;
}

std::size_t Loop::buffer_at(int turn, std::size_t buffer) const {
    const bool is_as_written = (turns - 1 - turn) % 2 == 0;
    if (buffer == carried) return turn == 0 ? source : is_as_written ? carried : result;
    return buffer == result && !is_as_written ? carried : buffer;
}

std::int64_t Plan::steps_by(double seconds, std::int64_t frame) const {
    // The nudge keeps a frame that falls right on a step from missing it.
    return 1 + (step_rate > 0 ? static_cast<std::int64_t>(std::floor(seconds * step_rate + 1e-6)) : frame);
}

bool Plan::follows_pointer() const {
    return has_argument(*this, [](const Argument& argument) {
        const auto* live = std::get_if<argument::Live>(&argument);
        return live != nullptr && live->supplied && *live->supplied <= LiveValue::Button;
    });
}

bool Plan::is_tiled() const {
    return std::ranges::any_of(buffers, &PlannedBuffer::is_spilled);
}

bool Plan::is_animated() const {
    return !states.empty() || has_argument(*this, [](const Argument& argument) {
        return std::holds_alternative<argument::Time>(argument) ||
               std::holds_alternative<argument::Frame>(argument) ||
               std::holds_alternative<argument::Live>(argument);
    });
}

std::string Plan::users_code() const {
    std::string sources;
    for (const Launch& launch : launches)
        if (!launch.origin.empty()) sources += launch.source;
    return sources;
}

Strings shape_names() {
    return names_of(shapes, &NamedShape::name);
}

Shape shape_named(std::string_view name) {
    return shapes.at(require_name(shape_names(), name, "shape")).shape;
}

}  // namespace cleave
