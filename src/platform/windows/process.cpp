#include "platform/process.hpp"

#include <array>
#include <filesystem>
#include <vector>

#include "core/error.hpp"
#include "platform/windows/handle.hpp"

namespace cleave {
namespace {

/// Quotes an argument for the C runtime's parser, to which backslashes are special only before a quotation
/// mark.
std::string quoted(const std::string& argument) {
    std::string text = "\"";
    std::size_t backslashes = 0;
    for (const char letter : argument) {
        if (letter == '"') text.append(backslashes + 1, '\\');
        backslashes = letter == '\\' ? backslashes + 1 : 0;
        text += letter;
    }
    return text.append(backslashes, '\\') + '"';
}

/// Returns the program's path, or an empty path. The current folder is not searched, since it may be
/// untrusted.
std::filesystem::path find_program(const std::filesystem::path& program) {
    std::wstring path(1 << 15, L'\0');
    path.resize(::SearchPathW(::_wgetenv(L"PATH"), program.c_str(), L".exe", static_cast<DWORD>(path.size()),
                              path.data(), nullptr));
    return path;
}

struct Pipe {
    Descriptor reading, writing;
};

Pipe make_pipe() {
    constexpr DWORD buffer_bytes = 1 << 22;  // enough for a video frame
    HANDLE reading = INVALID_HANDLE_VALUE, writing = INVALID_HANDLE_VALUE;
    ::CreatePipe(&reading, &writing, nullptr, buffer_bytes);
    return {descriptor_for(reading), descriptor_for(writing)};
}

/// Starts a child process and returns its handle, or null on failure. The child inherits only its own three
/// streams, and not those that another thread is passing to another child at the same time.
HANDLE start(const Strings& arguments, std::array<HANDLE, 3> streams, DWORD flags) {
    for (HANDLE stream : streams) ::SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SIZE_T bytes = 0;
    ::InitializeProcThreadAttributeList(nullptr, 1, 0, &bytes);
    std::vector<std::byte> attributes(bytes);
    STARTUPINFOEXW startup{{.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = streams[0],
                            .hStdOutput = streams[1],
                            .hStdError = streams[2]},
                           reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
    ::InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &bytes);
    const std::unique_ptr<_PROC_THREAD_ATTRIBUTE_LIST, decltype(&::DeleteProcThreadAttributeList)> list(
        startup.lpAttributeList, ::DeleteProcThreadAttributeList);
    ::UpdateProcThreadAttribute(list.get(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams.data(),
                                sizeof streams, nullptr, nullptr);

    std::string line;
    for (const std::string& argument : arguments) line += quoted(argument) + ' ';
    std::wstring wide_line = std::filesystem::path(line).wstring();
    PROCESS_INFORMATION child{};
    if (::CreateProcessW(find_program(arguments.at(0)).c_str(), wide_line.data(), nullptr, nullptr, TRUE,
                         flags | EXTENDED_STARTUPINFO_PRESENT, nullptr, nullptr, &startup.StartupInfo,
                         &child))
        ::CloseHandle(child.hThread);
    else
        fail_with_errno();
    return child.hProcess;
}

ExitStatus exit_status_of(DWORD status) {
    using enum ExitStatus::Kind;
    const bool is_exception = status >> 28 == 0xc;
    if (!is_exception) return {status == 0 ? Succeeded : Failed};
    const bool is_bad_access = status == STATUS_ACCESS_VIOLATION || status == STATUS_STACK_OVERFLOW;
    return {is_bad_access                ? OutOfBounds
            : status == STATUS_NO_MEMORY ? Killed
                                         : Crashed,
            fmt::format("exception {:#x}", status)};
}

}  // namespace

// On Windows, Descriptor::alias returns a real path, so the child need not inherit `options.files`.
Process::Process(const Strings& arguments, const ProcessOptions& options)
    : errors_(options.keeps_errors ? Descriptor::nameless()
                                   : Descriptor::open("NUL", Descriptor::Opening::Write)) {
    Pipe to_child = make_pipe(), from_child = make_pipe();
    if (to_child.reading && from_child.writing && errors_)
        id_ = reinterpret_cast<std::intptr_t>(
            start(arguments, {handle_of(to_child.reading), handle_of(from_child.writing), handle_of(errors_)},
                  (options.is_helper ? CREATE_NEW_PROCESS_GROUP : 0) |
                      (options.is_background ? IDLE_PRIORITY_CLASS : 0)));
    if (id_ == 0) throw Error("cannot start {}: {}", arguments.at(0), last_system_error());
    channel_.emplace(std::move(from_child.reading), std::move(to_child.writing));
}

Process::~Process() {
    const Handle child(reinterpret_cast<HANDLE>(id_));
    ::TerminateProcess(child.get(), 1);
    wait();
}

const ExitStatus& Process::wait() {
    DWORD status = 0;
    ::WaitForSingleObject(reinterpret_cast<HANDLE>(id_), INFINITE);
    ::GetExitCodeProcess(reinterpret_cast<HANDLE>(id_), &status);
    return exit_status_ ? *exit_status_ : exit_status_.emplace(exit_status_of(status));
}

bool is_on_path(const std::string& program) {
    return !find_program(program).empty();
}

void limit_memory_growth(std::size_t bytes) {
    // The job lasts as long as a process is in it, so its handle can be closed.
    const Handle job(CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
    limits.ProcessMemoryLimit = bytes;
    SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job.get(), GetCurrentProcess());
}

int own_process_id() {
    return static_cast<int>(::GetCurrentProcessId());
}

}  // namespace cleave
