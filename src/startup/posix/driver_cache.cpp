#include "startup/driver_cache.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "platform/file_system.hpp"
#include "platform/user_folders.hpp"
#include "startup/own_process.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

/// Every save of a kernel is a new program, so without an end to them the cache would only grow.
constexpr std::chrono::days shelf_life{60};
constexpr std::uintmax_t least_free_bytes = 16 << 20;

/// The driver runs code from there, so nobody else may have made it. Nor may it lead to other files.
bool make_private_folder(const fs::path& folder) {
    struct stat status {};
    ::mkdir(folder.c_str(), S_IRWXU);
    return ::lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == ::geteuid() &&
           (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/// Leaves only the files that were last written by `latest`, and not long before it.
void sweep(const fs::path& folder, std::optional<fs::file_time_type> latest) {
    std::error_code failure, ignored;
    for (fs::directory_iterator entry(folder, failure), end; entry != end; entry.increment(failure)) {
        if (!entry->is_symlink(ignored) && entry->is_directory(ignored)) {
            sweep(entry->path(), latest);
        } else if (const auto written = entry->last_write_time(ignored);
                   latest && written <= *latest && written > *latest - shelf_life) {
            continue;
        }
        fs::remove(entry->path(), ignored);  // a folder goes only if it is empty
    }
}

/// PoCL moves a file into place when it is whole, so one that is newer than its folder was written over.
/// Unlike a sweep, this is safe while others use the cache.
void drop_overwritten(const fs::path& kernels) {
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

void DriverCache::remake_if_deleted() {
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
    if (adopt(cache_folder())) return;
    const fs::path spare = fs::temp_directory_path(ignored) / fmt::format("cleave-{}", ::geteuid());
    if (spare.is_absolute() && make_private_folder(spare)) adopt(spare);
}

// Each process keeps a token in `running`, whose time is thus that of the last one's end. A file that is
// newer was changed by something else. A token that is left over tells of a crash or a power cut.
bool DriverCache::adopt(const fs::path& folder) {
    const fs::path kernels = folder / "pocl", running = folder / "running";
    std::error_code failure;
    fs::create_directories(folder, failure);
    for (const fs::path& part : {kernels, running})
        if (!make_private_folder(part) || !may_write(part)) return false;
    if (fs::space(kernels, failure).available < least_free_bytes) return false;

    lock_ = Descriptor::open(running, Descriptor::Opening::Read);
    if (::flock(lock_.get(), LOCK_EX | LOCK_NB) == 0) {
        const bool ended_well = fs::is_empty(running, failure);
        sweep(kernels, ended_well ? std::optional(fs::last_write_time(running, failure)) : std::nullopt);
        sweep(running, std::nullopt);
    }
    uninterrupted([&] { return ::flock(lock_.get(), LOCK_SH); });
    drop_overwritten(kernels);
    token_.emplace(running, Descriptor::Opening::CreatePrivate);
    suggest_variable("POCL_CACHE_DIR", kernels.c_str());
    return true;
}

}  // namespace cleave
