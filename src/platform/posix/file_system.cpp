#include "platform/file_system.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <span>
#include <tuple>

namespace cleave {

namespace fs = std::filesystem;

Descriptor Descriptor::open(const fs::path& path, Opening opening) {
    const int access = opening == Opening::Read    ? O_RDONLY
                       : opening == Opening::Write ? O_WRONLY
                                                   : O_RDWR | O_CREAT | O_EXCL;
    return Descriptor(
        ::open(path.c_str(), access | O_NOCTTY | O_CLOEXEC, opening == Opening::Create ? 0666 : 0600));
}

std::ptrdiff_t Descriptor::read_at(std::size_t offset, std::span<std::byte> bytes) const {
    return retry_if_interrupted([&] {
        return ::pread(number_, bytes.data(), std::min<std::size_t>(bytes.size(), 1 << 30),
                       static_cast<off_t>(offset));
    });
}

bool may_write(const fs::path& path) {
    std::error_code ignored;
    return ::faccessat(AT_FDCWD, path.c_str(), fs::is_directory(path, ignored) ? W_OK | X_OK : W_OK,
                       AT_EACCESS) == 0;
}

// Failures are ignored, because only root may change a file's owner, and FAT has neither owners nor modes.
void copy_permissions(const Descriptor& file, const fs::path& model) {
    struct stat status {};
    if (::stat(model.c_str(), &status) != 0) return;
    std::ignore = ::fchown(file.get(), -1, status.st_gid);
    std::ignore = ::fchown(file.get(), status.st_uid, -1);
    std::ignore = ::fchmod(file.get(), status.st_mode & ACCESSPERMS);
}

bool flush_and_rename(const Descriptor& file, const fs::path& from, const fs::path& to) {
    return ::fsync(file.get()) == 0 && std::rename(from.c_str(), to.c_str()) == 0;
}

FileStamp stamp_of(const fs::path& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) return {};
#ifdef __APPLE__
    const timespec changed = status.st_ctimespec;
#else
    const timespec changed = status.st_ctim;
#endif
    return {changed.tv_sec, changed.tv_nsec, status.st_size, static_cast<std::int64_t>(status.st_ino)};
}

void hold_lock(const Descriptor& file) {
    ::flock(file.get(), LOCK_EX | LOCK_NB);
}

bool is_locked(const Descriptor& file) {
    return ::flock(file.get(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

}  // namespace cleave
