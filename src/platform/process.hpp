#pragma once

#include <cstdint>
#include <optional>

#include "core/strings.hpp"
#include "platform/process_channel.hpp"

namespace cleave {

struct ProcessOptions {
    std::vector<int> files;      ///< descriptors whose aliases it may open
    bool is_helper = false;      ///< it ends with its channel, so Ctrl+C is kept from it
    bool keeps_errors = false;   ///< its standard error is not discarded
    bool is_background = false;  ///< it gets only what time other processes leave
};

/// How a process came to its end.
struct ExitStatus {
    enum class Kind {
        Succeeded,
        Failed,       ///< by its own account
        Killed,       ///< as for lack of memory
        OutOfBounds,  ///< it touched memory that is not its own
        Crashed,      ///< in any other way
    };
    Kind kind = Kind::Succeeded;
    std::string cause;  ///< in the system's words, unless it ended by itself
};

/// A child whose standard input and output are the channel. It is killed at the end of the scope.
class Process {
public:
    /// The first argument is the program, found on the PATH. No shell is involved.
    explicit Process(const Strings& arguments, const ProcessOptions& options = {});
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    ProcessChannel& channel() { return *channel_; }
    const ProcessChannel& channel() const { return *channel_; }

    const ExitStatus& wait();

    /// The start of what it has written to standard error, if that is kept.
    std::string errors() const {
        std::string text(1024, '\0');
        text.resize(std::max<std::ptrdiff_t>(0, errors_.read_at(0, std::as_writable_bytes(std::span(text)))));
        return text;
    }

private:
    std::optional<ProcessChannel> channel_;
    Descriptor errors_;
    std::intptr_t id_ = 0;  // a process id, or on Windows a handle
    std::optional<ExitStatus> ending_;
};

bool is_on_path(const std::string& program);

int own_process_id();

}  // namespace cleave
