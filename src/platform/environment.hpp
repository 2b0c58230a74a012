#pragma once

#include <filesystem>

// What the program finds around it.
namespace cleave {

/// From now on, Ctrl+C, a hang-up, a broken pipe or a request to end removes every TemporaryFile and then
/// ends the process, whatever its threads are waiting for; and a limit on files' sizes is an error like any
/// other. Call it before any other thread starts.
void handle_signals();

/// Where the program keeps what it remembers for this user. It may not exist yet.
std::filesystem::path state_folder();

/// The same for what may be deleted at any time. Not on Windows.
std::filesystem::path cache_folder();

/// Sets a variable of the environment, unless the user has.
void suggest_variable(const char* name, const char* value);

/// On Linux, this thread and those that it starts give way to the others, for good. Elsewhere it does
/// nothing.
void lower_thread_priority();

bool is_standard_error_a_terminal();

/// From now on only `stdout` leads to standard output. What a kernel prints goes to standard error.
void reserve_standard_output();

}  // namespace cleave
