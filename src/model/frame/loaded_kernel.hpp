#pragma once

#include <memory>
#include <span>

#include "language/parser/parser.hpp"
#include "model/code/program.hpp"
#include "model/frame/command.hpp"

namespace cleave::model {

/// A launch's kernel, parsed again as a driver would get it, and translated.
struct ModelKernel {
    KernelSource source;
    std::shared_ptr<const typed::Module> module;
    std::unique_ptr<const Program> program;
    LaunchShape shape;

    /// Throws a CodeError that says why, if the model cannot run the launch at all.
    ModelKernel(const KernelCall& call, Parser& parser);

    const typed::Function& function() const { return module->functions[program->entry]; }
};

/// A machine that has one command's arguments, and runs its groups on the frame's buffers.
class LoadedKernel {
public:
    /// The kernel, the command and the buffers must outlive this.
    LoadedKernel(const ModelKernel& kernel, const Command& command, std::span<FrameBuffer> buffers,
                 std::stop_token stop);

    /// Throws Stopped if the group cannot be finished.
    void run_group(Extent group, Work limit);

    /// Marks the buffers that the launch may have left unfinished.
    void finish(bool has_run_every_group);

    Machine machine;

private:
    void load_arguments();
    Value argument_value(std::size_t index);
    Bits add_buffer(std::size_t buffer, Memory memory, bool is_writable);

    const ModelKernel& kernel_;
    const Command& command_;
    std::span<FrameBuffer> buffers_;
    std::vector<Value> arguments_;
    std::vector<std::pair<std::size_t, Bits>> buffer_pointers_;
    bool is_loaded_ = false;
};

}  // namespace cleave::model
