#include "runtime/simulation/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cleave {
namespace {

std::vector<BufferLayout> layouts_of(const Plan& plan) {
    std::vector<BufferLayout> layouts(plan.states.size());
    for (std::size_t i = 0; i < layouts.size(); ++i) layouts[i] = plan.buffers[plan.states[i].now].layout;
    return layouts;
}

void resample(const Executor& executor, cl::Kernel& kernel, const DeviceImage& from, const DeviceImage& to) {
    const Size old = from.layout.size, size = to.layout.size;
    set_arguments(kernel, 0, from.buffer, from.layout.pitch(), old.width, old.height, to.buffer,
                  to.layout.pitch(), size.width, size.height);
    executor.launch(kernel, extent_of(size), pixel_group(executor.device().max_group_size));
}

}  // namespace

Simulation::Simulation(Executor& executor, const Catalogue& catalogue, const Plan& plan,
                       std::shared_ptr<Simulation> earlier)
    : executor_(executor),
      key_(plan.simulation),
      layouts_(layouts_of(plan)),
      earlier_(std::move(earlier)),
      steps_(earlier_ ? earlier_->steps() : 0) {
    for (const PlannedState& planned : plan.states) {
        const BufferLayout& layout = plan.buffers[planned.now].layout;
        State& state = states_.emplace_back(State{executor.allocate(layout)});
        state.next = planned.next == planned.now ? state.now : executor.allocate(layout);
        if (!earlier_) continue;
        const bool blends = layout.format == Format::Float || layout.format == Format::Float4;
        state.resample = executor.programs().kernel(
            fmt::format("#define TYPE {}\n#define BLENDS {:d}\n{}", type_name(layout.format), blends,
                        catalogue.engine_source("resample.cl")),
            "resample");
    }
}

Simulation::Simulation(Executor& executor, const SavedSimulation& saved)
    : executor_(executor),
      key_(saved.key),
      layouts_(saved.layouts),
      has_values_(true),
      is_saved_(true),
      steps_(saved.steps),
      history_(saved.history) {
    for (std::size_t i = 0; i < layouts_.size(); ++i)
        executor.queue().enqueueWriteBuffer(
            states_.emplace_back(State{executor.allocate(layouts_[i])}).now.buffer, CL_TRUE, 0,
            saved.contents[i].size(), saved.contents[i].data());
}

bool Simulation::is_continued_by(const Plan& plan) const {
    return plan.simulation == key_ &&
           std::ranges::equal(layouts_, layouts_of(plan), {}, &BufferLayout::format, &BufferLayout::format);
}

bool Simulation::fits(const Plan& plan) const {
    return !is_saved_ && plan.simulation == key_ && layouts_ == layouts_of(plan);
}

bool Simulation::inherit_values() {
    // Earlier simulations that never ran are skipped, because each resampling blurs the states.
    for (auto earlier = std::exchange(earlier_, nullptr); earlier && !has_values_;) {
        const std::shared_ptr<Simulation> candidate = earlier;
        const auto lock = candidate->lock();
        earlier = candidate->earlier_;
        if (!candidate->has_values_) continue;
        for (std::size_t i = 0; i < states_.size(); ++i)
            resample(executor_, states_[i].resample, candidate->now(i), now(i));
        steps_ = candidate->steps();
        set_history(candidate->history());
        has_values_ = true;
    }
    return has_values_;
}

void Simulation::forget() {
    earlier_.reset();
    has_values_ = false;
    steps_ = 0;
    set_history({});
}

SimulationHistory Simulation::history() const {
    const std::scoped_lock lock(history_mutex_);
    return history_;
}

void Simulation::set_history(SimulationHistory history) {
    const std::scoped_lock lock(history_mutex_);
    history_ = std::move(history);
}

void Simulation::finish_step() {
    for (State& state : states_) std::swap(state.now, state.next);
    ++steps_;
}

std::shared_ptr<const SavedSimulation> Simulation::save() {
    if (!inherit_values()) return nullptr;
    auto saved = std::make_shared<SavedSimulation>(SavedSimulation{key_, steps_, layouts_, history()});
    for (const State& state : states_) {
        std::vector<std::byte>& bytes = saved->contents.emplace_back(state.now.layout.bytes());
        executor_.queue().enqueueReadBuffer(state.now.buffer, CL_TRUE, 0, bytes.size(), bytes.data());
    }
    return saved;
}

}  // namespace cleave
