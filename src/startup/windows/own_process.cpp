#include "startup/own_process.hpp"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "platform/temporary_file.hpp"
#include "platform/windows/handle.hpp"

namespace cleave {
namespace {

/// Handles Ctrl+C. Windows calls this function on a new thread.
BOOL WINAPI clean_up(DWORD /*event*/) {
    const auto no_more_files = TemporaryFile::remove_all();
    return ::TerminateProcess(::GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

}  // namespace

void handle_signals() {
    ::SetConsoleCtrlHandler(clean_up, TRUE);
}

void explain_crashes(std::function<std::optional<std::string>()> explain) {
    // Windows passes nothing to the filter, so the function has to be static.
    static const auto explanation = std::move(explain);
    ::SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* /*exception*/) -> LONG {
        std::optional<std::string> message;
        std::thread([&] { message = explanation(); }).join();
        if (!message) return EXCEPTION_CONTINUE_SEARCH;
        const auto no_more_files = TemporaryFile::remove_all();
        std::fprintf(stderr, "%s\n", message->c_str());
        return ::TerminateProcess(::GetCurrentProcess(), 1);
    });
}

// The parent's job object sees to this.
void end_with_parent() {}

void set_env_default(const char* name, const char* value) {
    if (std::getenv(name) == nullptr) ::_putenv_s(name, value);
}

void lower_thread_priority() {}

std::string this_program() {
    std::wstring path(1 << 15, L'\0');
    path.resize(::GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    return std::filesystem::path(path).string();
}

}  // namespace cleave
