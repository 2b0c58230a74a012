#pragma once

#include <string>

// What the program asks of, and does to, its own process.
namespace cleave {

/// From now on, Ctrl+C, a hang-up, a request to end, or the loss of the results' reader removes every
/// TemporaryFile and then ends the process, whatever its threads are waiting for. Any other broken pipe, and
/// a limit on files' sizes, is an error like any other. Call it before any other thread starts.
void handle_signals();

/// Sets a variable of the environment, unless the user has.
void suggest_variable(const char* name, const char* value);

/// On Linux, this thread and those that it starts give way to the others, for good. Elsewhere it does
/// nothing.
void lower_thread_priority();

/// A name by which a Process can be another of this program.
std::string this_program();

}  // namespace cleave
