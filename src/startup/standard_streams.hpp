#pragma once

#include "platform/process_channel.hpp"

namespace cleave {

/// Keeps a closed standard stream from passing to the next file that is opened. Messages to a closed or
/// useless standard error are discarded; the other two go on failing. Call it before any file is opened.
void secure_standard_streams();

bool is_standard_error_a_terminal();

/// Whether a write to it has failed, or the next one will.
bool has_standard_error_failed();

/// From now on only `stdout` leads to standard output. What a kernel prints goes to standard error.
void reserve_standard_output();

/// In a child of this program: the channel to its parent. Whatever it prints from then on is discarded,
/// and if it crashes, it does so quietly.
ProcessChannel take_over_standard_streams();

/// Discards all that the process writes to standard error until the end of the scope.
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
