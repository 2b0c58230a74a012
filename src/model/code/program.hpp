#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "language/typed/module.hpp"
#include "model/machine/machine.hpp"

namespace cleave::model {

/// Code that has been translated to closures. It runs for the machine's active lanes, of which there must be
/// some.
using Evaluation = std::function<Value(Machine&)>;
using Execution = std::function<void(Machine&)>;
using Invocation = std::function<Value(Machine&, std::vector<Value> arguments)>;

/// A kernel that is ready to run on a Machine.
struct Program {
    std::vector<SourceLocation> lines;  ///< the first is where the kernel begins
    std::size_t registers = 0;
    std::vector<Memory> memories;  ///< a machine must have these before any other
    std::vector<Execution>
        constants;  ///< one lane runs these before the launch, to fill the constant memories
    std::vector<Invocation> functions;  ///< by their index in the module; one that is never called is empty
    std::size_t entry = 0;
};

/// Translates a kernel and all that it calls. Code that the model cannot run stops the machine if it is
/// reached.
std::unique_ptr<const Program> translate(const typed::Module& module, std::size_t kernel);

}  // namespace cleave::model
