#include "platform/driver_cache.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "platform/environment.hpp"
#include "platform/file_system.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

/// Every save of a kernel is a new program, so without an end to them the cache would only grow.
constexpr std::chrono::days shelf_life{60};
constexpr std::uintmax_t least_free_bytes = 16 << 20;

/// The driver runs code from there, so nobody else may have made it.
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

}  // namespace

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
    for (const fs::path& part : {kernels, running})
        if (fs::create_directories(part, failure); failure || !may_write(part)) return false;
    if (fs::space(kernels, failure).available < least_free_bytes) return false;

    lock_ = Descriptor::open(running, Descriptor::Opening::Read);
    if (::flock(lock_.get(), LOCK_EX | LOCK_NB) == 0) {
        const bool ended_well = fs::is_empty(running, failure);
        sweep(kernels, ended_well ? std::optional(fs::last_write_time(running, failure)) : std::nullopt);
        sweep(running, std::nullopt);
    }
    uninterrupted([&] { return ::flock(lock_.get(), LOCK_SH); });
    token_.emplace(running, Descriptor::Opening::CreatePrivate);
    suggest_variable("POCL_CACHE_DIR", kernels.c_str());
    return true;
}

}  // namespace cleave
