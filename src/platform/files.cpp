#include "platform/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>
#include <random>
#include <system_error>
#include <tuple>

#include "core/error.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_read(const fs::path& path, std::string_view cause) {
    throw Error("cannot read {}: {}", path.string(), cause);
}

[[noreturn]] void cannot_write(const fs::path& path, std::string_view cause) {
    throw Error("cannot write {}: {}", path.string(), cause);
}

std::string last_system_error() {
    return std::generic_category().message(errno);
}

/// Owns a file descriptor, which is negative if opening failed.
class Descriptor {
public:
    Descriptor(const fs::path& path, int flags, mode_t mode = 0)
        : number_(::open(path.c_str(), flags | O_CLOEXEC, mode)) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (number_ >= 0) ::close(number_);
    }

    int get() const { return number_; }

private:
    int number_;
};

/// Removes a file at the end of the scope, if it is still there.
class ScopedRemoval {
public:
    explicit ScopedRemoval(fs::path path) : path_(std::move(path)) {}
    ScopedRemoval(const ScopedRemoval&) = delete;
    ScopedRemoval& operator=(const ScopedRemoval&) = delete;
    ~ScopedRemoval() { ::unlink(path_.c_str()); }

private:
    fs::path path_;
};

/// False, with errno set, on failure.
bool write_all(const Descriptor& file, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = TEMP_FAILURE_RETRY(::write(file.get(), bytes.data(), bytes.size()));
        if (count < 0) return false;
        bytes.remove_prefix(count);
    }
    return true;
}

bool may(int rights, const fs::path& path) {
    return ::faccessat(AT_FDCWD, path.c_str(), rights, AT_EACCESS) == 0;
}

/// Unlike `fs::canonical`, this also follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
    std::error_code ignored;
    while (fs::is_symlink(path, ignored)) path = path.parent_path() / fs::read_symlink(path);
    return path;
}

/// Where a write lands.
struct Destination {
    fs::path file;
    std::optional<struct stat> existing;

    bool is_stream() const { return existing && !S_ISREG(existing->st_mode); }
    fs::path folder() const { return file.has_parent_path() ? file.parent_path() : "."; }
};

Destination writable_destination(const fs::path& path) {
    if (path.empty()) throw Error("cannot write a file with an empty name");
    Destination destination{path};
    if (struct stat status{}; ::stat(path.c_str(), &status) == 0) {
        if (S_ISDIR(status.st_mode)) cannot_write(path, "it is a folder");
        if ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0) cannot_write(path, "it is read-only");
        if (!may(W_OK, path)) cannot_write(path, last_system_error());
        destination.existing = status;
    } else if (errno != ENOENT) {  // a loop of links ends here, so follow_links cannot spin
        cannot_write(path, last_system_error());
    }
    if (destination.is_stream()) return destination;

    destination.file = follow_links(path);
    const std::string folder = destination.folder().string();
    if (!may(W_OK | X_OK, folder)) {
        cannot_write(path, errno == ENOENT ? fmt::format("the folder {} does not exist", folder)
                                           : fmt::format("{} in the folder {}", last_system_error(), folder));
    }
    return destination;
}

void write_stream(const fs::path& path, std::string_view bytes) {
    const Descriptor stream(path, O_WRONLY | O_NOCTTY);
    if (stream.get() < 0 || !write_all(stream, bytes)) cannot_write(path, last_system_error());
}

void replace_file(const fs::path& path, const Destination& destination, std::string_view bytes) {
    // Not mkstemp, whose files ignore the umask; nor the target's name, which may be as long as names go.
    std::random_device random;
    const fs::path draft = destination.folder() / fmt::format(".cleave-{:08x}{:08x}", random(), random());
    const Descriptor file(draft, O_WRONLY | O_CREAT | O_EXCL, destination.existing ? 0600 : 0666);
    if (file.get() < 0) cannot_write(path, last_system_error());
    const ScopedRemoval unless_renamed(draft);

    if (const auto& old = destination.existing) {
        // Best effort: only root may give a file away, and FAT has neither owners nor modes.
        std::ignore = ::fchown(file.get(), -1, old->st_gid);
        std::ignore = ::fchown(file.get(), old->st_uid, -1);
        std::ignore = ::fchmod(file.get(), old->st_mode & ACCESSPERMS);
    }
    if (!write_all(file, bytes) || ::fsync(file.get()) != 0 ||
        ::rename(draft.c_str(), destination.file.c_str()) != 0) {
        cannot_write(path, last_system_error());
    }
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
    const Descriptor file(path, O_RDONLY | O_NOCTTY);
    struct stat status {};
    if (file.get() < 0 || ::fstat(file.get(), &status) != 0) cannot_read(path, last_system_error());
    if (S_ISDIR(status.st_mode)) cannot_read(path, "it is a folder");

    const auto require_within_limit = [&](std::size_t size) {
        if (size > max_bytes) cannot_read(path, fmt::format("it is over the limit of {} bytes", max_bytes));
    };
    require_within_limit(status.st_size);

    // The stated size is only a hint: pipes state none, and sysfs states a page.
    std::string bytes;
    bytes.reserve(status.st_size);
    std::array<char, 65536> chunk;
    while (const ssize_t count = TEMP_FAILURE_RETRY(::read(file.get(), chunk.data(), chunk.size()))) {
        if (count < 0) cannot_read(path, last_system_error());
        require_within_limit(bytes.size() + count);
        bytes.append(chunk.data(), count);
    }
    return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
    const Destination destination = writable_destination(path);
    if (destination.is_stream()) {
        write_stream(path, bytes);
    } else {
        replace_file(path, destination, bytes);
    }
}

void require_writable(const fs::path& path) {
    writable_destination(path);
}

}  // namespace cleave
