#include "model/frame/loaded_kernel.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "core/mapped.hpp"
#include "core/overloaded.hpp"
#include "language/includes.hpp"
#include "model/code/layout.hpp"
#include "model/machine/sampler.hpp"

namespace cleave::model {
namespace {

constexpr std::size_t usual_group_items = 256;

std::size_t largest_divisor(std::size_t number, std::size_t most) {
    while (number % most != 0) --most;
    return most;
}

/// Chooses the work-groups of a launch that leaves them to the driver. If the kernel cannot tell its groups,
/// each warp lies along a row, and the last may be incomplete. Otherwise the groups must divide the launch.
Extent group_size_for(Extent items, const std::set<std::string>& built_ins) {
    const bool knows_its_group = std::ranges::any_of(built_ins, [](const std::string& name) {
        return name.find("local") != std::string::npos || name.find("group") != std::string::npos ||
               name == "barrier";
    });
    if (knows_its_group) {
        const std::size_t width = largest_divisor(items[0], usual_group_items);
        return {width, largest_divisor(items[1], usual_group_items / width)};
    }
    const std::size_t width = items[0] < warp_size
                                  ? items[0]
                                  : std::min(usual_group_items, round_up_to_multiple(items[0], warp_size));
    const std::size_t rows_for_whole_warps = warp_size / std::gcd(width, warp_size);
    const std::size_t rows =
        std::max<std::size_t>(1, usual_group_items / (width * rows_for_whole_warps)) * rows_for_whole_warps;
    return {width, std::min(items[1], rows)};
}

}  // namespace

ModelKernel::ModelKernel(const KernelCall& call, Parser& parser)
    : source(call.code.source),
      module(parser.parse({.path = call.code.origin ? call.code.origin->file : std::string(built_in_prefix),
                           .source = std::string(source.text())})) {
    const auto entry = module->find_entry(call.code.entry);
    typed::require_no_errors(entry ? module->diagnostics_for(*entry) : module->diagnostics);
    if (!entry || module->functions[*entry].arguments.size() != call.arguments.size())
        throw CodeError(call.code.origin, "its arguments depend on the driver's own macros");
    shape = {call.items, call.group_size.value_or(group_size_for(call.items, module->built_ins_of(*entry))),
             call.first_item, extent_of(call.grouping.picture)};
    if (shape.group_items() > max_group_items)
        throw CodeError(module->functions[*entry].origin,
                        "its work-groups have {} work-items, and no GPU allows more than {}",
                        shape.group_items(), max_group_items);
    program = translate(*module, *entry);
}

LoadedKernel::LoadedKernel(const ModelKernel& kernel, const Command& command, std::span<FrameBuffer> buffers,
                           std::stop_token stop)
    : machine(kernel.program->lines, kernel.shape, std::move(stop)),
      kernel_(kernel),
      command_(command),
      buffers_(buffers) {}

void LoadedKernel::load_arguments() {
    machine.registers.resize(kernel_.program->registers);
    for (const Memory& memory : kernel_.program->memories) machine.add_memory(memory);
    for (std::size_t i = 0; i < command_.arguments.size(); ++i) arguments_.push_back(argument_value(i));
}

/// Two arguments may be one buffer, and must then be one memory for a race between them to show.
Bits LoadedKernel::add_buffer(std::size_t buffer, Memory memory, bool is_writable) {
    auto known = std::ranges::find(buffer_pointers_, buffer, &std::pair<std::size_t, Bits>::first);
    if (known == buffer_pointers_.end()) {
        const DeviceImage& picture = buffers_[buffer].picture;
        if (command_.picture_names.contains(buffer)) memory.name = command_.picture_names.at(buffer);
        memory.data = reinterpret_cast<std::byte*>(picture.spilled->data());
        memory.bytes = picture.spilled->size();
        memory.is_unfinished = buffers_[buffer].is_unfinished;
        if (picture.layout.storage == Storage::Image) {
            memory.image = picture.layout;
            memory.element_bytes = picture.layout.bytes_per_pixel();
        }
        known = buffer_pointers_.insert(known, {buffer, machine.add_memory(std::move(memory))});
    }
    machine.memories[pointer::memory_of(known->second)].may_race |= is_writable;
    return known->second;
}

Value LoadedKernel::argument_value(std::size_t index) {
    const typed::Module& module = *kernel_.module;
    const typed::Argument& declared = kernel_.function().arguments[index];
    const typed::TypeId type = kernel_.function().variables[index].type;
    Memory memory{
        .name = declared.name,
        .space = declared.points_into.value_or(AddressSpace::Global),
        .element_bytes = declared.points_into ? size_in_memory(module.types[module.types[type].element]) : 1};
    const Overloaded value_of{
        [&](const argument::Bytes& given) -> Value {
            return mapped(parts_of(module, type), [&](const Part& part) {
                Bits bits = 0;
                if (part.offset + bytes_of(part.scalar) <= given.bytes.size())
                    std::memcpy(&bits, &given.bytes[part.offset], bytes_of(part.scalar));
                return Column{Wrap(part.scalar)(bits)};
            });
        },
        [&](argument::Buffer buffer) -> Value {
            return {{add_buffer(buffer.index, memory, !declared.is_read_only)}};
        },
        [&](const argument::Data& data) -> Value {
            memory.bytes = std::span(data.words).size_bytes();
            const Bits start = machine.add_memory(memory);
            std::ranges::copy(std::as_bytes(std::span(data.words)), machine.memories.back().data);
            return {{start}};
        },
        [&](argument::Local local) -> Value {
            memory.bytes = local.bytes;
            memory.may_race = true;
            return {{machine.add_memory(memory)}};
        },
        [](const argument::Sampler& sampler) -> Value { return {{flags_of(sampler)}}; },
        [](const auto& /*never in a command*/) -> Value { return Value(1); }};
    return std::visit(value_of, command_.arguments[index]);
}

void LoadedKernel::run_group(Extent group, Work limit) {
    const bool is_first = !std::exchange(is_loaded_, true);
    if (is_first) load_arguments();
    machine.begin_group(group, limit);
    if (is_first) machine.run_uncounted(kernel_.program->constants);
    kernel_.program->functions[kernel_.program->entry](machine, arguments_);
}

void LoadedKernel::finish(bool has_run_every_group) {
    for (const auto& [buffer, start] : buffer_pointers_) {
        const Memory& memory = machine.memories[pointer::memory_of(start)];
        buffers_[buffer].is_unfinished = memory.is_unfinished || (memory.may_race && !has_run_every_group &&
                                                                  (memory.was_written || !memory.was_read));
    }
}

}  // namespace cleave::model
