#include "startup/driver_cache.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>

#include "platform/file_system.hpp"
#include "platform/user_folders.hpp"
#include "startup/own_process.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

/// Each save of a kernel adds a program to the cache, so old files must expire or the cache would only grow.
constexpr std::chrono::days max_cache_age{60};
constexpr std::uintmax_t min_free_bytes = 16 << 20;

/// Creates the folder if needed, and returns whether it is safe to use. The driver runs code from it, so this
/// user must own it and nobody else may write to it. It must not be a link, which could lead to other files.
bool make_private_folder(const fs::path& folder) {
    struct stat status {};
    ::mkdir(folder.c_str(), S_IRWXU);
    return ::lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == ::geteuid() &&
           (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/// Removes the files that were written after `latest` or more than `max_cache_age` before it. If `latest` is
/// empty, it removes all files.
void prune_folder(const fs::path& folder, std::optional<fs::file_time_type> latest) {
    std::error_code failure, ignored;
    for (fs::directory_iterator entry(folder, failure), end; entry != end; entry.increment(failure)) {
        if (!entry->is_symlink(ignored) && entry->is_directory(ignored)) {
            prune_folder(entry->path(), latest);
        } else if (const auto written = entry->last_write_time(ignored);
                   latest && written <= *latest && written > *latest - max_cache_age) {
            continue;
        }
        fs::remove(entry->path(), ignored);  // this removes a folder only if it is empty
    }
}

/// Removes files that something other than PoCL has overwritten. PoCL renames each finished file into place,
/// so its own files are never newer than their folder. Unlike `prune_folder`, this is safe while other
/// processes use the cache.
void remove_overwritten(const fs::path& kernels) {
    std::error_code failure, ignored;
    for (fs::recursive_directory_iterator entry(kernels, failure), end; entry != end;
         entry.increment(failure)) {
        const fs::path& file = entry->path();
        const bool is_in_place =
            entry.depth() > 0 && (file.extension() == ".so" || file.filename() == "program.bc");
        if (is_in_place && entry->last_write_time(ignored) > fs::last_write_time(file.parent_path(), ignored))
            fs::remove(file, ignored);
    }
}

}  // namespace

void DriverCache::recreate_if_deleted() {
    std::error_code ignored;
    if (const char* folder = std::getenv("POCL_CACHE_DIR");
        folder != nullptr && !fs::exists(folder, ignored)) {
        fs::create_directories(fs::path(folder).parent_path(), ignored);
        make_private_folder(folder);
    }
}

DriverCache::DriverCache() {
    if (std::getenv("POCL_CACHE_DIR") != nullptr) return;
    std::error_code ignored;
    if (use_folder(cache_folder())) return;
    const fs::path fallback = fs::temp_directory_path(ignored) / fmt::format("cleave-{}", ::geteuid());
    if (fallback.is_absolute() && make_private_folder(fallback)) use_folder(fallback);
}

// Each process keeps a marker file in `running`, so that folder's modification time is when the last process
// exited. A cached file that is newer was changed by something else. A leftover marker means a crash or a
// power cut, after which no cached file is trusted.
bool DriverCache::use_folder(const fs::path& folder) {
    const fs::path kernels = folder / "pocl", running = folder / "running";
    std::error_code failure;
    fs::create_directories(folder, failure);
    for (const fs::path& part : {kernels, running})
        if (!make_private_folder(part) || !may_write(part)) return false;
    if (fs::space(kernels, failure).available < min_free_bytes) return false;

    lock_ = Descriptor::open(running, Descriptor::Opening::Read);
    if (::flock(lock_.get(), LOCK_EX | LOCK_NB) == 0) {
        const bool exited_cleanly = fs::is_empty(running, failure);
        prune_folder(kernels,
                     exited_cleanly ? std::optional(fs::last_write_time(running, failure)) : std::nullopt);
        prune_folder(running, std::nullopt);
    }
    retry_if_interrupted([&] { return ::flock(lock_.get(), LOCK_SH); });
    remove_overwritten(kernels);
    marker_.emplace(running, Descriptor::Opening::CreatePrivate);
    set_env_default("POCL_CACHE_DIR", kernels.c_str());
    return true;
}

}  // namespace cleave
