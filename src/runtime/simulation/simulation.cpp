#include "runtime/simulation/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "plan/pixel_access.hpp"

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

double time_after_steps(const Plan& plan, std::int64_t steps) {
    return static_cast<double>(std::max<std::int64_t>(0, steps - 1)) /
           (plan.step_rate > 0 ? plan.step_rate : 60);
}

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
        const bool blends = layout.format != Format::Rgba8 && !is_integer_format(layout.format);
        state.resample = executor.programs().kernel(
            fmt::format("#define TYPE {}\n#define BLENDS {:d}\n#define DEFINE_STATE {}{}",
                        type_name(layout.format), blends, access_definition("state", layout),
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
    history_.copied_steps.clear();  // the copies stay on the other device
    for (std::size_t i = 0; i < layouts_.size(); ++i)
        executor.queue().enqueueWriteBuffer(
            states_.emplace_back(State{executor.allocate(layouts_[i])}).now.buffer, CL_TRUE, 0,
            saved.contents[i].size(), saved.contents[i].data());
}

bool Simulation::is_continued_by(const Plan& plan) const {
    const auto kind_of = [](const BufferLayout& layout) {
        return std::tuple(layout.format, layout.precision, layout.is_planar());
    };
    return plan.simulation == key_ && std::ranges::equal(layouts_, layouts_of(plan), {}, kind_of, kind_of);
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
        // The copies are moved, because both simulations would otherwise write to the same buffers.
        copies_ = std::exchange(candidate->copies_, {});
        has_values_ = true;
    }
    return has_values_;
}

void Simulation::forget() {
    earlier_.reset();
    has_values_ = false;
    steps_ = 0;
    copies_ = {};
    set_history({});
}

void Simulation::resume(std::int64_t steps, SimulationHistory history) {
    forget();
    steps_ = history.resumed_step = steps;
    set_history(std::move(history));
    has_values_ = true;
    has_resumed_ = true;
}

void Simulation::ask_to_reset(std::size_t state) {
    const std::scoped_lock lock(history_mutex_);
    asked_.resets.insert(state);
}

void Simulation::ask_to_go_back(std::int64_t steps) {
    const std::scoped_lock lock(history_mutex_);
    asked_ = {steps};
}

void Simulation::make_asked_changes(const std::function<void()>& write_first_values) {
    const AskedChanges asked = [&] {
        const std::scoped_lock lock(history_mutex_);
        return std::exchange(asked_, {});
    }();
    if (asked.back_to) go_back(*asked.back_to);
    if (asked.resets.empty()) return;
    try {
        reset(asked.resets, write_first_values);
    } catch (...) {
        // A cancelled frame leaves the work to the next one.
        for (const std::size_t state : asked.resets) ask_to_reset(state);
        throw;
    }
}

void Simulation::go_back(std::int64_t steps) {
    const RecentCopies::Copy* copy = copies_.go_back_to(steps);
    if (copy == nullptr) return;
    for (std::size_t i = 0; i < states_.size(); ++i) {
        // A copy has another size only if it was inherited, and then the kernel exists.
        if (copy->states[i].layout == layouts_[i])
            executor_.queue().enqueueCopyBuffer(copy->states[i].buffer, now(i).buffer, 0, 0,
                                                layouts_[i].bytes());
        else
            resample(executor_, states_[i].resample, copy->states[i], now(i));
    }
    steps_ = steps;
    ++changes_;
    SimulationHistory history = copy->history;
    history.copied_steps = copies_.steps();
    set_history(std::move(history));
}

// The start writes every state, and one first value may depend on another. So the start runs on other
// buffers, and only the wanted states are copied from those.
void Simulation::reset(const std::set<std::size_t>& wanted, const std::function<void()>& write_first_values) {
    std::vector<State> first = states_;
    for (State& state : first) state.now = state.next = executor_.allocate(state.now.layout);
    states_.swap(first);
    try {
        write_first_values();
    } catch (...) {
        states_.swap(first);
        throw;
    }
    states_.swap(first);

    SimulationHistory changed = history();
    changed.max_finite_share.resize(states_.size());
    for (const std::size_t i : wanted) {
        executor_.queue().enqueueCopyBuffer(first[i].now.buffer, now(i).buffer, 0, 0, layouts_[i].bytes());
        changed.max_finite_share[i] = {};
    }
    changed.blow_up.clear();  // the next check finds any other state that has blown up
    set_history(std::move(changed));
    ++changes_;
}

void Simulation::keep_copy() {
    RecentCopies::Copy running{steps_, history()};
    for (const State& state : states_) running.states.push_back(state.now);
    copies_.add(executor_, running);
    running.history.copied_steps = copies_.steps();
    set_history(std::move(running.history));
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
