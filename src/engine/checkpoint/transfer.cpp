#include "engine/checkpoint/transfer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/checkpoint/checkpoint_file.hpp"
#include "engine/checkpoint/fitting.hpp"

namespace cleave {
namespace {

std::string stored_type(const BufferLayout& layout) {
    constexpr std::array<std::string_view, 4> storage{"", " as half", " as uint8", " as uint16"};
    return type_name(layout.format) + std::string(storage.at(static_cast<std::size_t>(layout.precision)));
}

/// Returns a checkpoint's entry for a buffer with that layout, without its rows.
CheckpointBuffer entry_for(std::string kind, std::string name, const BufferLayout& layout) {
    return {.kind = std::move(kind),
            .name = std::move(name),
            .size = layout.size,
            .type = stored_type(layout),
            .storage = layout.storage == Storage::Padded ? "padded" : "packed",
            .bytes_per_pixel = layout.bytes_per_pixel(),
            .pitch = layout.pitch()};
}

CheckpointBuffer read_buffer(const Executor& executor, std::string kind, std::string name,
                             const DeviceImage& from) {
    CheckpointBuffer entry = entry_for(std::move(kind), std::move(name), from.layout);
    entry.rows.resize(entry.bytes());
    executor.queue().enqueueReadBuffer(from.buffer, CL_TRUE, 0, entry.rows.size(), entry.rows.data());
    return entry;
}

void write_buffer(const Executor& executor, const Checkpoint& checkpoint, const CheckpointBuffer& saved,
                  const DeviceImage& to) {
    const auto form_of = [](const CheckpointBuffer& entry) {
        return fmt::format("{}x{} of {}, in {} rows of {} pixels of {} bytes", entry.size.width,
                           entry.size.height, entry.type, entry.storage, entry.pitch, entry.bytes_per_pixel);
    };
    const CheckpointBuffer wanted = entry_for(saved.kind, saved.name, to.layout);
    if (saved.type != wanted.type)
        throw CheckpointMismatch(
            "cannot resume from {}: its {} '{}' has pixels of {}, and the chain's has {}", checkpoint.file,
            saved.kind, saved.name, saved.type, wanted.type);
    if (form_of(saved) != form_of(wanted))
        throw CheckpointMismatch(
            "cannot resume from {}: its {} '{}' is stored as {}, and the chain's as {}. Use the same kind of "
            "stage for its `next` as when the checkpoint was made",
            checkpoint.file, saved.kind, saved.name, form_of(saved), form_of(wanted));
    executor.queue().enqueueWriteBuffer(to.buffer, CL_TRUE, 0, saved.rows.size(), saved.rows.data());
}

std::string earlier_frame_name(const std::string& picture, std::size_t frames_back,
                               const std::string& purpose) {
    return fmt::format("{}[-{}]{}", picture, frames_back, purpose);
}

void save_earlier_frames(const Executor& executor, const PreparedRun& prepared, Checkpoint& checkpoint) {
    for (const auto& [purpose, history] : prepared.frame_histories)
        for (const FrameHistory::Kept& kept : history->kept())
            for (std::size_t back = 0; back < kept.pictures.size(); ++back) {
                checkpoint.buffers.push_back(read_buffer(executor, "earlier frame",
                                                         earlier_frame_name(kept.name, back, purpose),
                                                         kept.pictures[back]));
                checkpoint.buffers.back().frame = kept.frame;
            }
}

void load_earlier_frames(const Executor& executor, const Checkpoint& checkpoint, PreparedRun& prepared) {
    for (const auto& [purpose, history] : prepared.frame_histories)
        for (const FrameHistory::Kept& kept : history->kept()) {
            std::vector<const CheckpointBuffer*> saved;
            for (const CheckpointBuffer& buffer : checkpoint.buffers)
                if (buffer.kind == "earlier frame" &&
                    buffer.name == earlier_frame_name(kept.name, saved.size(), purpose))
                    saved.push_back(&buffer);
            if (saved.empty()) {
                prepared.warnings.push_back(warning_at(
                    std::nullopt, fmt::format("{} has no earlier frames of '{}'{}, so they start afresh",
                                              checkpoint.file, kept.name, purpose)));
                continue;
            }
            const auto pictures = history->restore(kept.name, saved[0]->frame, saved.size());
            for (std::size_t i = 0; i < pictures.size(); ++i)
                write_buffer(executor, checkpoint, *saved[i], pictures[i]);
        }
}

}  // namespace

void require_checkpoint_possible(const PreparedRun& prepared) {
    const Plan& plan = prepared.run.plan();
    if (plan.states.empty())
        throw Error("only a simulation has checkpoints, and no stage of this chain has a `next`");
    std::uint64_t bytes = 0;
    for (const PlannedState& state : plan.states) bytes += plan.buffers[state.now].layout.bytes();
    for (const PlannedHistory& history : plan.histories)
        bytes += history.frames.size() * plan.buffers[history.frames[0]].layout.bytes();
    require_checkpoint_holds(bytes);
}

Checkpoint checkpoint_of(const Executor& executor, const PreparedRun& prepared,
                         std::optional<double> seconds) {
    require_checkpoint_possible(prepared);
    const Plan& plan = prepared.run.plan();
    Simulation& simulation = *prepared.run.simulation();
    const auto lock = simulation.lock();
    if (!simulation.inherit_values()) throw Error("the simulation has not started yet");

    SimulationHistory history = simulation.history();
    Checkpoint checkpoint{.setup = prepared.setup,
                          .steps = simulation.steps(),
                          .seconds = seconds.value_or(time_after_steps(plan, simulation.steps())),
                          .checked_step = history.checked_step,
                          .blow_up = history.blow_up};
    history.max_finite_share.resize(plan.states.size());
    for (std::size_t i = 0; i < plan.states.size(); ++i) {
        checkpoint.buffers.push_back(read_buffer(executor, "state", plan.states[i].name, simulation.now(i)));
        checkpoint.buffers.back().max_finite_share = history.max_finite_share[i];
    }
    for (const auto& [stage, key] : prepared.widening_ranges)
        if (history.ranges.contains(key)) checkpoint.ranges[stage] = history.ranges.at(key);
    save_earlier_frames(executor, prepared, checkpoint);
    return checkpoint;
}

void load_checkpoint(const Executor& executor, const Resumption& resumption, PreparedRun& prepared) {
    const Checkpoint& checkpoint = *resumption.checkpoint;
    const Plan& plan = prepared.run.plan();
    Simulation& simulation = *prepared.run.simulation();
    const auto lock = simulation.lock();

    SimulationHistory history{.checked_step = checkpoint.checked_step, .blow_up = checkpoint.blow_up};
    history.max_finite_share.resize(plan.states.size());
    for (std::size_t i = 0; i < plan.states.size(); ++i) {
        if (is_reset(resumption, plan.states[i].name)) {
            simulation.ask_to_reset(i);
            continue;
        }
        const CheckpointBuffer& saved = *find_state(checkpoint, plan.states[i].name);
        write_buffer(executor, checkpoint, saved, simulation.now(i));
        history.max_finite_share[i] = saved.max_finite_share;
    }
    for (const auto& [stage, key] : prepared.widening_ranges) {
        if (checkpoint.ranges.contains(stage))
            history.ranges[key] = checkpoint.ranges.at(stage);
        else if (key != prepared.contrast_widening)
            prepared.warnings.push_back(warning_at(
                std::nullopt, fmt::format("{} has no automatic range for '{}', so that range starts afresh",
                                          checkpoint.file, stage)));
    }
    load_earlier_frames(executor, checkpoint, prepared);
    simulation.resume(checkpoint.steps, std::move(history));
    std::ranges::copy(differences_from(checkpoint, prepared.setup), std::back_inserter(prepared.warnings));
}

}  // namespace cleave
