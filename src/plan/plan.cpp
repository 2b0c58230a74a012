#include "plan/plan.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <variant>

namespace cleave {
namespace {

template <typename Test>
bool has_argument(const Plan& plan, Test test) {
    return std::ranges::any_of(plan.launches, [&](const Launch& launch) {
        return launch.is_kernel() && std::ranges::any_of(launch.kernel().arguments, test);
    });
}

}  // namespace

int Plan::repeats_of(std::size_t launch) const {
    for (const Loop& loop : loops)
        if (loop.first <= launch && launch < loop.end) return loop.turns;
    return 1;
}

std::size_t Plan::bytes_moved_by(const Launch& launch) const {
    const std::vector<std::size_t> used = launch.buffers();
    const KernelCall* call = std::get_if<KernelCall>(&launch.work);
    std::size_t bytes = 0;
    for (const std::size_t buffer : std::set(used.begin(), used.end())) {
        const BufferLayout& layout = buffers[buffer].layout;
        // A kernel that works in place usually touches only part of its picture, so count its work-items.
        const std::size_t most =
            call != nullptr && call->is_in_place ? call->items[0] * call->items[1] : layout.size.area();
        bytes += std::min(most, layout.size.area()) * layout.bytes_per_pixel();
    }
    const auto is_texture = [](const Argument& argument) {
        return std::holds_alternative<argument::SharedImage>(argument);
    };
    if (call != nullptr && std::ranges::any_of(call->arguments, is_texture))
        bytes += size.area() * pixel_bytes(Format::Rgba8);
    return bytes;
}

std::size_t Plan::bytes_written_by(const Launch& launch) const {
    std::size_t bytes = 0;
    for (const std::size_t buffer : launch.written) {
        const BufferLayout& layout = buffers[buffer].layout;
        bytes += layout.size.area() * layout.bytes_per_pixel();
    }
    return bytes;
}

std::size_t Loop::buffer_at(int turn, std::size_t buffer) const {
    const bool is_as_written = (turns - 1 - turn) % 2 == 0;
    if (buffer == carried) return turn == 0 ? source : is_as_written ? carried : result;
    return buffer == result && !is_as_written ? carried : buffer;
}

std::int64_t Plan::steps_by(double seconds, std::int64_t frame) const {
    // The small offset keeps rounding from dropping a step that falls exactly on this frame.
    return 1 + (step_rate > 0 ? static_cast<std::int64_t>(std::floor(seconds * step_rate + 1e-6)) : frame);
}

bool Plan::follows_pointer() const {
    return has_argument(*this, [](const Argument& argument) {
        const auto* live = std::get_if<argument::Live>(&argument);
        const auto* value = live != nullptr ? std::get_if<LiveValue>(&live->source) : nullptr;
        return value != nullptr && value->source().is_from_pointer;
    });
}

bool Plan::is_tiled() const {
    return std::ranges::any_of(buffers, &PlannedBuffer::is_spilled);
}

bool Plan::is_animated() const {
    return !states.empty() || has_argument(*this, [](const Argument& argument) {
        return std::holds_alternative<argument::Time>(argument) ||
               std::holds_alternative<argument::Frame>(argument) ||
               std::holds_alternative<argument::Live>(argument) ||
               std::holds_alternative<argument::Limit>(argument);
    });
}

std::optional<CodeKey> Plan::users_code() const {
    if (std::ranges::none_of(launches, &Launch::is_users_kernel)) return std::nullopt;
    Hasher hasher;
    for (const Launch& launch : launches)
        if (launch.is_users_kernel()) hasher.add(launch.kernel().code.source);
    return hasher.finish<CodeKey>();
}

bool Plan::has_same_code_as(const Plan& other) const {
    return std::ranges::equal(launches, other.launches, [](const Launch& a, const Launch& b) {
        return a.work.index() == b.work.index() && a.name() == b.name() && a.stages == b.stages &&
               (!a.is_kernel() || a.kernel().code.source == b.kernel().code.source);
    });
}

bool Plan::keeps_earlier_frame_in(std::size_t buffer) const {
    return std::ranges::any_of(
        histories, [&](const PlannedHistory& each) { return std::ranges::count(each.frames, buffer) > 0; });
}

bool Plan::has_host_calls() const {
    return std::ranges::any_of(launches, &Launch::is_host_call);
}

FrameInputs benchmark_frame(const Plan& plan, int frame) {
    return {frame / 60.0, static_cast<std::uint32_t>(frame),
            std::max<std::int64_t>(1, std::llround(plan.step_rate / 60))};
}

}  // namespace cleave
