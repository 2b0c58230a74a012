#include "compiler/schedule/transfers.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <utility>
#include <vector>

namespace cleave {
namespace {

using enum BufferTransfer::Direction;

/// Inserts transfers among a plan's launches, by tracking whether the host or the device has each buffer's
/// latest pixels.
class TransferPlanner {
public:
    TransferPlanner(Plan& plan, const Variant& variant, const PlanOptions& options)
        : plan_(plan),
          launches_(std::exchange(plan.launches, {})),
          sends_inputs_(variant.transfers),
          inputs_move_(options.inputs_move) {}

    void add_up_to(std::size_t end) {
        while (next_ < end) {
            const auto loop = std::ranges::find_if(plan_.loops, [&](const Loop& each) {
                return each.first == next_ && !placed_loops_.contains(&each);
            });
            loop != plan_.loops.end() ? add_loop(*loop) : add_one();
        }
    }

    void add_the_rest() { add_up_to(launches_.size()); }

    void to_host(std::size_t buffer, Phase phase) {
        enter(phase);
        if (on_host_.insert(buffer).second) add({BufferTransfer{ToHost, buffer}});
    }

    /// Makes sure that the device has the buffer's latest pixels, and returns whether that needed a transfer.
    bool to_device(std::size_t buffer, Phase phase) {
        enter(phase);
        if (!only_on_host_.contains(buffer)) return false;
        to_host(buffer, phase);
        only_on_host_.erase(buffer);
        add({BufferTransfer{ToDevice, buffer}});
        return true;
    }

private:
    /// Resets the tracking when the phase changes. Phases run at different times, so one cannot rely on
    /// another's transfers.
    void enter(Phase phase) {
        if (std::exchange(phase_, phase) == phase) return;
        on_host_.clear();
        only_on_host_.clear();
        for (std::size_t i = 0; i < plan_.buffers.size(); ++i) {
            if (plan_.buffers[i].input && !inputs_move_) on_host_.insert(i);
            if (plan_.buffers[i].input && sends_inputs_) only_on_host_.insert(i);
        }
    }

    void add(Launch launch) {
        launch.phase = *phase_;
        plan_.launches.push_back(std::move(launch));
    }

    /// Sends the buffers that a kernel reads to the device, and marks the host's copies of its outputs as
    /// stale.
    void prepare_kernel(const Launch& launch) {
        enter(launch.phase);
        for (const std::size_t buffer : launch.buffers()) {
            const bool is_written = std::ranges::count(launch.written, buffer) > 0;
            if (!is_written || launch.kernel().is_in_place) to_device(buffer, launch.phase);
            if (is_written) overwrite(buffer);
        }
    }

    void overwrite(std::size_t buffer) {
        on_host_.erase(buffer);
        only_on_host_.erase(buffer);
    }

    void add_one() {
        const Launch& launch = launches_[next_++];
        if (launch.is_kernel()) {
            prepare_kernel(launch);
            return add(launch);
        }
        enter(launch.phase);
        const auto& call = std::get<HostCall>(launch.work);
        const std::size_t output = call.output;
        for (const std::size_t input : call.inputs) to_host(input, launch.phase);
        add(launch);
        on_host_.insert(output);
        only_on_host_.insert(output);
        if (plan_.buffers[output].is_persistent) to_device(output, launch.phase);
    }

    /// Adds a loop's launches. All the transfers that they need come before the loop.
    void add_loop(Loop& loop) {
        const auto body = std::span(launches_).subspan(loop.first, loop.end - loop.first);
        to_device(loop.source, body[0].phase);
        overwrite(loop.carried);
        for (const Launch& launch : body) prepare_kernel(launch);
        next_ = loop.end;
        loop.first = plan_.launches.size();
        for (const Launch& launch : body) add(launch);
        loop.end = plan_.launches.size();
        placed_loops_.insert(&loop);
    }

    Plan& plan_;
    const std::vector<Launch> launches_;
    bool sends_inputs_, inputs_move_;
    std::size_t next_ = 0;
    std::optional<Phase> phase_;
    std::set<std::size_t> on_host_, only_on_host_;
    std::set<const Loop*> placed_loops_;
};

}  // namespace

void add_transfers(Plan& plan, const Variant& variant, const PlanOptions& options,
                   std::optional<std::size_t> result, std::size_t presenting) {
    if (!variant.transfers && !plan.has_host_calls()) return;
    TransferPlanner planner(plan, variant, options);
    planner.add_up_to(presenting);
    if (variant.transfers && result) planner.to_host(*result, Phase::Draw);
    planner.add_the_rest();
    // The timed work ends when the host has the result. Sending it back to the device is only for display.
    if (plan.result && planner.to_device(*plan.result, Phase::Draw)) plan.launches.back().for_view = true;
}

}  // namespace cleave
