#include "platform/file_system.hpp"

#include <fcntl.h>

#include <algorithm>
#include <random>
#include <span>
#include <string>

#include "platform/windows/handle.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

/// Opens a file without locking out other processes, as on POSIX. Editors need to replace open files, and
/// ffmpeg needs to write to them.
Descriptor open_shared(const fs::path& path, DWORD access, DWORD creation, DWORD flags = 0) {
    return descriptor_for(::CreateFileW(path.c_str(), access,
                                        FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                        creation, flags, nullptr));
}

}  // namespace

bool fail_with_errno() {
    const auto condition = std::system_category().default_error_condition(static_cast<int>(::GetLastError()));
    errno = condition.category() == std::generic_category() ? condition.value() : EIO;
    return false;
}

Descriptor descriptor_for(HANDLE handle) {
    if (handle != INVALID_HANDLE_VALUE)
        return Descriptor(
            ::_open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_BINARY | _O_NOINHERIT));
    fail_with_errno();
    return Descriptor();
}

// On Windows a new file inherits its folder's permissions, so CreatePrivate is the same as Create.
Descriptor Descriptor::open(const fs::path& path, Opening opening) {
    if (opening == Opening::Read) return open_shared(path, GENERIC_READ, OPEN_EXISTING);
    if (opening == Opening::Write) return open_shared(path, GENERIC_WRITE, OPEN_EXISTING);
    return open_shared(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW);
}

Descriptor Descriptor::nameless() {
    std::random_device random;
    return open_shared(
        fs::temp_directory_path() / ("cleave-" + std::to_string(random()) + std::to_string(random())),
        GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
}

std::string Descriptor::alias() const {
    std::wstring path(1 << 15, L'\0');
    path.resize(
        ::GetFinalPathNameByHandleW(handle_of(*this), path.data(), static_cast<DWORD>(path.size()), 0));
    return fs::path(path).string();
}

std::ptrdiff_t Descriptor::read_at(std::size_t offset, std::span<std::byte> bytes) const {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    DWORD count = 0;
    const auto portion = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1 << 30));
    if (::ReadFile(handle_of(*this), bytes.data(), portion, &count, &place) ||
        ::GetLastError() == ERROR_HANDLE_EOF)
        return count;
    fail_with_errno();
    return -1;
}

bool may_write(const fs::path& path) {
    return ::_waccess(path.c_str(), W_OK) == 0;
}

void copy_permissions(const Descriptor& /*file*/, const fs::path& /*model*/) {}

bool flush_and_rename(const Descriptor& file, const fs::path& from, const fs::path& to) {
    return (::FlushFileBuffers(handle_of(file)) &&
            ::MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING)) ||
           fail_with_errno();
}

FileStamp stamp_of(const fs::path& path) {
    const Descriptor file = open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (!file) return {};
    FILE_BASIC_INFO times{};
    LARGE_INTEGER size{};
    ::GetFileInformationByHandleEx(handle_of(file), FileBasicInfo, &times, sizeof times);
    ::GetFileSizeEx(handle_of(file), &size);
    return {times.ChangeTime.QuadPart, times.LastWriteTime.QuadPart, size.QuadPart};
}

void hold_lock(const Descriptor& file) {
    OVERLAPPED start{};
    if (file)
        ::LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &start);
}

bool is_locked(const Descriptor& file) {
    OVERLAPPED start{};
    return file && !::LockFileEx(handle_of(file), LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &start) &&
           ::GetLastError() == ERROR_LOCK_VIOLATION;
}

}  // namespace cleave
