#pragma once

#include "platform/process_channel.hpp"

namespace cleave {

/// Reserves the descriptor of any closed standard stream, so that the next file to be opened cannot take it.
/// Writes to a closed or broken standard error are then discarded, while a closed standard input or output
/// still fails. Call this before any file is opened.
void secure_standard_streams();

bool is_standard_error_a_terminal();

/// Returns whether a write to standard error has failed, or the next one will.
bool has_standard_error_failed();

/// Makes `stdout` the only way to write to standard output. Whatever a kernel prints then goes to standard
/// error.
void reserve_standard_output();

/// Returns the channel to the parent, in a child process that cleave started. From then on, whatever the
/// child prints goes to its standard error, and a crash produces no core dump or dialog.
ProcessChannel take_over_standard_streams();

/// Discards what a compiler writes to the descriptor of standard error until the end of the scope.
class QuietStandardError {
public:
    QuietStandardError();
    ~QuietStandardError();
    QuietStandardError(const QuietStandardError&) = delete;
    QuietStandardError& operator=(const QuietStandardError&) = delete;

private:
    Descriptor saved_;
};

}  // namespace cleave
