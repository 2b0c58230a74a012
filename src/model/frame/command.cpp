#include "model/frame/command.hpp"

#include <algorithm>
#include <numeric>

#include "chain/chain.hpp"
#include "core/mapped.hpp"
#include "core/overloaded.hpp"

namespace cleave::model {
namespace {

/// Lists commands in the order that a PlanRunner would enqueue them.
class CommandLister {
public:
    explicit CommandLister(const Plan& plan)
        : plan_(plan), holder_(plan.buffers.size()), names_(plan.buffers.size()) {
        std::iota(holder_.begin(), holder_.end(), 0);
        for (std::size_t i = 0; i < names_.size(); ++i)
            if (const auto input = plan.buffers[i].input) names_[i] = input_name(*input);
        // In a run's first frame, every earlier frame is the present one.
        for (const PlannedHistory& history : plan.histories)
            for (const std::size_t frame : history.frames) holder_[frame] = history.frames[0];
    }

    void add_phase(Phase phase, LaunchInputs inputs) {
        for (std::size_t i = 0; i < plan_.launches.size(); ++i) {
            if (plan_.launches[i].phase != phase) continue;
            const auto loop = std::ranges::find(plan_.loops, i, &Loop::first);
            if (loop == plan_.loops.end()) {
                add(i, inputs, nullptr);
                continue;
            }
            const std::size_t first = commands.size();
            for (; inputs.turn < loop->turns; ++inputs.turn)
                for (i = loop->first; i < loop->end; ++i) add(i, inputs, &*loop);
            if (loop->unfinished_turns && first < commands.size())
                commands[first].cleared.push_back(*loop->unfinished_turns);
            inputs.turn = 0;
            i = loop->end - 1;
        }
    }

    void swap_states() {
        for (const PlannedState& state : plan_.states) std::swap(holder_[state.now], holder_[state.next]);
    }

    std::vector<Command> commands;

private:
    void add(std::size_t index, const LaunchInputs& inputs, const Loop* loop) {
        const Launch& launch = plan_.launches[index];
        const auto holder_of = [&](std::size_t buffer) {
            return holder_[loop != nullptr ? loop->buffer_at(inputs.turn, buffer) : buffer];
        };
        Command& command =
            commands.emplace_back(Command{.launch = index, .used = mapped(launch.buffers(), holder_of)});
        const std::string result = !launch.stages.empty() ? launch.stages.back()
                                   : command.used.empty() ? ""
                                                          : names_[command.used[0]];
        for (const std::size_t buffer : launch.written) names_[holder_of(buffer)] = result;
        if (!launch.is_kernel()) return;
        for (const std::size_t buffer : command.used)
            if (launch.kernel().code.is_generated() && !names_[buffer].empty())
                command.picture_names[buffer] = names_[buffer];
        command.cleared = mapped(launch.kernel().cleared, holder_of);
        const auto whole = [](double number) -> Argument { return pack({number}, 4, true); };
        const auto real = [](double number) -> Argument { return pack({number}, 4, false); };
        const Overloaded bound{
            [&](int value) { return whole(value); },
            [&](float value) { return real(value); },
            [&](argument::Buffer buffer) -> Argument { return argument::Buffer{holder_of(buffer.index)}; },
            [&](argument::Time) { return real(inputs.time); },
            [&](argument::Frame) { return whole(inputs.frame); },
            [&](argument::Turn) { return whole(inputs.turn); },
            [&](argument::Origin) { return whole(0); },
            [&](const argument::Limit& limit) { return real(limit.first); },
            [&](const argument::Live& live) -> Argument {
                return pack(numbers_at(live, inputs), live.scalar_bytes, live.whole);
            },
            [&](argument::RowsHeld held) -> Argument {
                return pack({0, static_cast<double>(plan_.buffers[held.buffer].layout.size.height)}, 4, true);
            },
            [](const auto& constant) -> Argument { return constant; }};
        command.arguments =
            mapped(launch.kernel().arguments, [&](const Argument& each) { return std::visit(bound, each); });
    }

    const Plan& plan_;
    std::vector<std::size_t> holder_;  // the buffer that holds each planned buffer's contents at present
    Strings names_;                    // of the picture that each buffer holds
};

}  // namespace

std::vector<Command> commands_of(const Plan& plan, const FrameInputs& frame) {
    LaunchInputs inputs{.aspect = static_cast<double>(plan.size.width) / plan.size.height};
    if (plan.step_rate > 0) inputs.dt = 1 / plan.step_rate;
    CommandLister lister(plan);
    lister.add_phase(Phase::Start, inputs);
    for (; !plan.states.empty() && inputs.step < frame.steps; ++inputs.step) {
        inputs.frame = inputs.step;
        inputs.time = plan.step_rate > 0 ? inputs.step / plan.step_rate : frame.time;
        lister.add_phase(Phase::Step, inputs);
        lister.swap_states();
    }
    inputs.frame = frame.frame;
    inputs.time = frame.time;
    lister.add_phase(Phase::Draw, inputs);
    return std::move(lister.commands);
}

}  // namespace cleave::model
