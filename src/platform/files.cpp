#include "platform/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>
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

Descriptor open_to_read(const fs::path& path, struct stat& status) {
    Descriptor file(::open(path.c_str(), O_RDONLY | O_NOCTTY | O_CLOEXEC));
    if (file.get() < 0 || ::fstat(file.get(), &status) != 0) cannot_read(path, last_system_error());
    if (S_ISDIR(status.st_mode)) cannot_read(path, "it is a folder");
    return file;
}

void require_within_limit(const fs::path& path, std::size_t size, std::size_t max_bytes) {
    if (size > max_bytes) cannot_read(path, fmt::format("it is over the limit of {} bytes", max_bytes));
}

template <typename Take>
void for_each_chunk(const Descriptor& file, const fs::path& path, const Take& take) {
    std::array<char, 65536> chunk;
    while (const ssize_t count = TEMP_FAILURE_RETRY(::read(file.get(), chunk.data(), chunk.size()))) {
        if (count < 0) cannot_read(path, last_system_error());
        take(std::string_view(chunk.data(), count));
    }
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
    struct stat status {};
    const Descriptor file = open_to_read(path, status);
    require_within_limit(path, status.st_size, max_bytes);

    // The stated size is only a hint: pipes state none, and sysfs states a page.
    std::string bytes;
    bytes.reserve(status.st_size);
    for_each_chunk(file, path, [&](std::string_view chunk) {
        require_within_limit(path, bytes.size() + chunk.size(), max_bytes);
        bytes.append(chunk);
    });
    return bytes;
}

InputFile::InputFile(fs::path path, std::size_t max_pipe_bytes) : path_(std::move(path)) {
    struct stat status {};
    descriptor_ = open_to_read(path_, status);
    size_ = status.st_size;
    if (S_ISREG(status.st_mode)) return;

    const Descriptor pipe = std::exchange(descriptor_, Descriptor(::memfd_create("input", MFD_CLOEXEC)));
    size_ = 0;
    for_each_chunk(pipe, path_, [&](std::string_view chunk) {
        require_within_limit(path_, size_ += chunk.size(), max_pipe_bytes);
        if (!descriptor_.write(chunk)) cannot_read(path_, last_system_error());
    });
}

std::string InputFile::read(std::size_t offset, std::size_t count) const {
    std::string bytes(std::min(count, size_ - std::min(offset, size_)), '\0');
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t got = TEMP_FAILURE_RETRY(
            ::pread(descriptor_.get(), &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done)));
        if (got < 0) throw Error("{}", last_system_error());
        if (got == 0) bytes.resize(done);
        done += got;
    }
    return bytes;
}

std::string identity(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

Draft::Draft(fs::path path) : path_(std::move(path)) {
    const Destination destination = writable_destination(path_);
    if (destination.is_stream()) {
        memory_ = Descriptor(::memfd_create("output", MFD_CLOEXEC));
    } else {
        target_ = destination.file;
        file_.emplace(destination.folder(), destination.existing ? 0600 : 0666);
    }
    const int number = descriptor().get();
    if (number < 0) cannot_write(path_, last_system_error());

    if (const auto& old = destination.existing; old && file_) {
        // Best effort: only root may give a file away, and FAT has neither owners nor modes.
        std::ignore = ::fchown(number, -1, old->st_gid);
        std::ignore = ::fchown(number, old->st_uid, -1);
        std::ignore = ::fchmod(number, old->st_mode & ACCESSPERMS);
    }
}

void Draft::commit() {
    if (file_) {
        if (::fsync(descriptor().get()) != 0 || ::rename(file_->path().c_str(), target_.c_str()) != 0)
            cannot_write(path_, last_system_error());
        return;
    }
    const Descriptor stream(::open(path_.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC));
    if (stream.get() < 0) cannot_write(path_, last_system_error());
    ::lseek(memory_.get(), 0, SEEK_SET);
    for_each_chunk(memory_, path_, [&](std::string_view chunk) {
        if (!stream.write(chunk)) cannot_write(path_, last_system_error());
    });
}

void write_file(const fs::path& path, std::string_view bytes) {
    Draft draft(path);
    if (!draft.descriptor().write(bytes)) cannot_write(path, last_system_error());
    draft.commit();
}

void require_writable(const fs::path& path) {
    writable_destination(path);
}

}  // namespace cleave
