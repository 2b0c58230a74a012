#include "startup/standard_streams.hpp"

#include <fcntl.h>

#include <cstdio>

#include "platform/windows/handle.hpp"

namespace cleave {

// The C runtime reserves the first three descriptors even if the streams are closed, so there is nothing to
// do.
void secure_standard_streams() {}

// A console counts as a terminal only if its handling of escape codes can be turned on.
bool is_standard_error_a_terminal() {
    HANDLE console = ::GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return ::GetConsoleMode(console, &mode) &&
           ::SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool has_standard_error_failed() {
    return std::ferror(stderr) != 0;
}

// A driver has its own C runtime, which looks up the standard output handle when the driver is loaded.
void reserve_standard_output() {
    ::SetStdHandle(STD_OUTPUT_HANDLE, ::GetStdHandle(STD_ERROR_HANDLE));
}

QuietStandardError::QuietStandardError() : saved_(::_dup(2)) {
    ::_dup2(Descriptor::open("NUL", Descriptor::Opening::Write).get(), 2);
}

QuietStandardError::~QuietStandardError() {
    ::_dup2(saved_.get(), 2);
}

ProcessChannel take_over_standard_streams() {
    Descriptor in(::_dup(0)), out(::_dup(1));
    for (const Descriptor* stream : {&in, &out}) ::_setmode(stream->get(), _O_BINARY);
    ::_dup2(2, 1);
    ::SetErrorMode(SEM_NOGPFAULTERRORBOX);
    return {std::move(in), std::move(out)};
}

}  // namespace cleave
