#include "platform/process.hpp"

#include <array>

#include "core/error.hpp"
#include "platform/windows/handle.hpp"

namespace cleave {
namespace {

/// As the C runtime splits a command line: backslashes are special only before a quotation mark.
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

/// Empty if there is none. The current folder, which may be anyone's, is not searched.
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
    constexpr DWORD room_for_a_frame = 1 << 22;
    HANDLE reading = INVALID_HANDLE_VALUE, writing = INVALID_HANDLE_VALUE;
    ::CreatePipe(&reading, &writing, nullptr, room_for_a_frame);
    return {descriptor_for(reading), descriptor_for(writing)};
}

/// Null on failure. The child inherits its three streams, and none that another thread is giving to another.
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

ExitStatus ending_of(DWORD status) {
    using enum ExitStatus::Kind;
    const bool is_exception = status >> 28 == 0xc;
    if (!is_exception) return {status == 0 ? Succeeded : Failed};
    const bool strayed = status == STATUS_ACCESS_VIOLATION || status == STATUS_STACK_OVERFLOW;
    return {strayed                      ? OutOfBounds
            : status == STATUS_NO_MEMORY ? Killed
                                         : Crashed,
            fmt::format("exception {:#x}", status)};
}

}  // namespace

// Aliases here are real names, so no files are handed on.
Process::Process(const Strings& arguments, const ProcessOptions& options)
    : errors_(options.keeps_errors ? Descriptor::nameless()
                                   : Descriptor::open("NUL", Descriptor::Opening::Write)) {
    Pipe down = make_pipe(), up = make_pipe();
    if (down.reading && up.writing && errors_)
        id_ = reinterpret_cast<std::intptr_t>(
            start(arguments, {handle_of(down.reading), handle_of(up.writing), handle_of(errors_)},
                  (options.is_helper ? CREATE_NEW_PROCESS_GROUP : 0) |
                      (options.is_background ? IDLE_PRIORITY_CLASS : 0)));
    if (id_ == 0) throw Error("cannot start {}: {}", arguments.at(0), last_system_error());
    channel_.emplace(std::move(up.reading), std::move(down.writing));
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
    return ending_ ? *ending_ : ending_.emplace(ending_of(status));
}

bool is_on_path(const std::string& program) {
    return !find_program(program).empty();
}

int own_process_id() {
    return static_cast<int>(::GetCurrentProcessId());
}

}  // namespace cleave
