#pragma once

#include <functional>
#include <optional>
#include <string>

// Functions that inspect or change the program's own process.
namespace cleave {

/// Installs the signal handlers. Ctrl+C, a hang-up, a request to terminate, or a broken pipe on standard
/// output then removes every TemporaryFile and ends the process, whatever its threads are waiting for. Any
/// other broken pipe, or reaching the file size limit, only makes the write fail. Call this before any other
/// thread starts.
void handle_signals();

/// From now on, if a thread crashes, `explain` is called on a healthy thread. If it
/// gives a message, the process prints that, removes every TemporaryFile and exits with status 1. Otherwise
/// it crashes.
void explain_crashes(std::function<std::optional<std::string>()> explain);

/// Ends this process soon after the one that started it, whatever its threads are stuck in.
void end_with_parent();

/// Sets an environment variable, unless it is already set.
void set_env_default(const char* name, const char* value);

/// On Linux, permanently lowers the priority of this thread and of the threads that it starts. On other
/// systems it does nothing.
void lower_thread_priority();

/// Returns a path that starts another copy of this program.
std::string this_program();

}  // namespace cleave
