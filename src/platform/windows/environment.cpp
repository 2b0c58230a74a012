#include "platform/environment.hpp"

#include <cstdio>
#include <cstdlib>

#include "platform/temporary_file.hpp"
#include "platform/windows/handle.hpp"
#include "startup/driver_cache.hpp"
#include "startup/quiet_standard_error.hpp"

namespace cleave {
namespace {

/// Windows calls it on a thread of its own.
BOOL WINAPI clean_up(DWORD /*event*/) {
    const auto no_more_files = TemporaryFile::remove_all();
    return ::TerminateProcess(::GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

}  // namespace

// The C runtime keeps the first three descriptors for these streams, even if they lead nowhere.
void secure_standard_streams() {}

void handle_signals() {
    ::SetConsoleCtrlHandler(clean_up, TRUE);
}

std::filesystem::path state_folder() {
    const wchar_t* data = ::_wgetenv(L"LOCALAPPDATA");
    return (data != nullptr ? data : std::filesystem::temp_directory_path()) / "cleave";
}

// Here OpenCL comes with the graphics driver, which looks after its own cache.
DriverCache::DriverCache() = default;
void DriverCache::remake_if_deleted() {}

void suggest_variable(const char* name, const char* value) {
    if (std::getenv(name) == nullptr) ::_putenv_s(name, value);
}

void lower_thread_priority() {}

// A console counts only if it can be made to obey a terminal's codes.
bool is_standard_error_a_terminal() {
    HANDLE console = ::GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return ::GetConsoleMode(console, &mode) &&
           ::SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool has_standard_error_failed() {
    return std::ferror(stderr) != 0;
}

// A driver has a C runtime of its own, which asks for the handle when it is loaded.
void reserve_standard_output() {
    ::SetStdHandle(STD_OUTPUT_HANDLE, ::GetStdHandle(STD_ERROR_HANDLE));
}

QuietStandardError::QuietStandardError() : saved_(::_dup(2)) {
    ::_dup2(Descriptor::open("NUL", Descriptor::Opening::Write).get(), 2);
}

QuietStandardError::~QuietStandardError() {
    ::_dup2(saved_.get(), 2);
}

}  // namespace cleave
