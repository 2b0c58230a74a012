#include "platform/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <span>
#include <system_error>
#include <utility>

#include "core/error.hpp"
#include "platform/file_system.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;
using Opening = Descriptor::Opening;

[[noreturn]] void cannot_read(const fs::path& path, std::string_view cause) {
    throw Error("cannot read {}: {}", path.string(), cause);
}

[[noreturn]] void cannot_write(const fs::path& path, std::string_view cause) {
    throw Error("cannot write {}: {}", path.string(), cause);
}

/// Unlike `fs::canonical`, this also follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
    std::error_code ignored;
    while (fs::is_symlink(path, ignored)) path = path.parent_path() / fs::read_symlink(path);
    return path;
}

/// The file that a write really goes to.
struct Destination {
    fs::path file;
    fs::file_status status;

    bool is_stream() const { return fs::exists(status) && !fs::is_regular_file(status); }
    fs::path folder() const { return file.has_parent_path() ? file.parent_path() : "."; }
};

Destination writable_destination(const fs::path& path) {
    if (path.empty()) throw Error("cannot write a file with an empty name");
    std::error_code failure;
    Destination destination{path, fs::status(path, failure)};
    if (fs::exists(destination.status)) {
        using enum fs::perms;
        if (fs::is_directory(destination.status)) cannot_write(path, "it is a folder");
        if ((destination.status.permissions() & (owner_write | group_write | others_write)) == none)
            cannot_write(path, "it is read-only");
        if (!may_write(path)) cannot_write(path, last_system_error());
    } else if (failure && failure != std::errc::no_such_file_or_directory) {
        cannot_write(path, failure.message());  // this catches a cycle of links, so follow_links always ends
    }
    if (destination.is_stream()) return destination;

    destination.file = follow_links(path);
    const std::string folder = destination.folder().string();
    if (!may_write(folder)) {
        cannot_write(path, errno == ENOENT ? fmt::format("the folder {} does not exist", folder)
                                           : fmt::format("{} in the folder {}", last_system_error(), folder));
    }
    return destination;
}

Descriptor open_to_read(const fs::path& path, struct stat& status) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) cannot_read(path, "it is a folder");
    Descriptor file = Descriptor::open(path, Opening::Read);
    if (!file || ::fstat(file.get(), &status) != 0) cannot_read(path, last_system_error());
    return file;
}

void require_within_limit(const fs::path& path, std::size_t size, std::size_t max_bytes) {
    if (size > max_bytes) cannot_read(path, fmt::format("it is over the limit of {} bytes", max_bytes));
}

template <typename Take>
void for_each_chunk(const Descriptor& file, const fs::path& path, const Take& take) {
    std::array<char, 65536> chunk;
    while (const auto count = file.read(std::as_writable_bytes(std::span(chunk)))) {
        if (count < 0) cannot_read(path, last_system_error());
        take(std::string_view(chunk.data(), count));
    }
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
    struct stat status {};
    const Descriptor file = open_to_read(path, status);
    require_within_limit(path, status.st_size, max_bytes);

    // The reported size is only a hint: a pipe reports 0, and sysfs reports a whole page.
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

    const Descriptor pipe = std::exchange(descriptor_, Descriptor::nameless());
    size_ = 0;
    for_each_chunk(pipe, path_, [&](std::string_view chunk) {
        require_within_limit(path_, size_ += chunk.size(), max_pipe_bytes);
        if (!descriptor_.write(chunk)) cannot_read(path_, last_system_error());
    });
}

std::string InputFile::read(std::size_t offset, std::size_t count) const {
    std::string bytes(std::min(count, size_ - std::min(offset, size_)), '\0');
    for (std::size_t done = 0; done < bytes.size();) {
        const auto got =
            descriptor_.read_at(offset + done, std::as_writable_bytes(std::span(bytes).subspan(done)));
        if (got < 0) throw Error("{}", last_system_error());
        if (got == 0) bytes.resize(done);
        done += got;
    }
    return bytes;
}

std::string canonical_path(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored).generic_string();
}

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
    const Destination destination = writable_destination(path_);
    const bool replaces = fs::is_regular_file(destination.status);
    if (destination.is_stream()) {
        memory_ = Descriptor::nameless();
    } else {
        target_ = destination.file;
        file_.emplace(destination.folder(), replaces ? Opening::CreatePrivate : Opening::Create);
    }
    if (!descriptor()) cannot_write(path_, last_system_error());
    if (replaces) copy_permissions(descriptor(), target_);
}

void AtomicFile::commit() {
    if (file_) {
        if (!flush_and_rename(descriptor(), file_->path(), target_)) cannot_write(path_, last_system_error());
        return;
    }
    const Descriptor stream = Descriptor::open(path_, Opening::Write);
    if (!stream) cannot_write(path_, last_system_error());
    ::lseek(memory_.get(), 0, SEEK_SET);
    for_each_chunk(memory_, path_, [&](std::string_view chunk) {
        if (!stream.write(chunk)) cannot_write(path_, last_system_error());
    });
}

void write_file(const fs::path& path, std::string_view bytes) {
    AtomicFile file(path);
    if (!file.descriptor().write(bytes)) cannot_write(path, last_system_error());
    file.commit();
}

void require_writable(const fs::path& path) {
    writable_destination(path);
}

}  // namespace cleave
