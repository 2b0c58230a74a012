#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "core/strings.hpp"
#include "platform/process_channel.hpp"

namespace cleave {

/// Options for starting a child process.
struct ProcessOptions {
    std::vector<int> files;      ///< descriptors that the child may open through Descriptor::alias
    bool is_helper = false;      ///< the child exits when its channel closes, so it is shielded from Ctrl+C
    bool keeps_errors = false;   ///< the child's standard error is captured instead of discarded
    bool is_background = false;  ///< the child runs at a low priority
};

/// How a process ended.
struct ExitStatus {
    enum class Kind {
        Succeeded,
        Failed,       ///< it exited with a status other than 0
        Killed,       ///< the system killed it, for example for lack of memory
        OutOfBounds,  ///< it made an invalid memory access
        Crashed,      ///< it crashed in any other way
    };
    Kind kind = Kind::Succeeded;
    std::string cause;  ///< the system's description of the crash; empty if the process exited by itself
};

/// A child process whose standard input and output are connected to a channel. The destructor kills it.
class Process {
public:
    /// The first argument names the program, which is looked up on the PATH. No shell is involved.
    explicit Process(const Strings& arguments, const ProcessOptions& options = {});
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    ProcessChannel& channel() { return *channel_; }
    const ProcessChannel& channel() const { return *channel_; }

    const ExitStatus& wait();

    /// Returns the start of what the child has written to standard error, if `keeps_errors` was set.
    std::string errors() const {
        std::string text(1024, '\0');
        text.resize(std::max<std::ptrdiff_t>(0, errors_.read_at(0, std::as_writable_bytes(std::span(text)))));
        return text;
    }

private:
    std::optional<ProcessChannel> channel_;
    Descriptor errors_;
    std::intptr_t id_ = 0;  // a process id, or on Windows a handle
    std::optional<ExitStatus> exit_status_;
};

bool is_on_path(const std::string& program);

int own_process_id();

/// Makes this process's allocations fail once it has grown by that many bytes.
void limit_memory_growth(std::size_t bytes);

}  // namespace cleave
