#include "platform/watch.hpp"

#include <sys/stat.h>

#include <utility>

namespace cleave {

FileWatch::Stamp FileWatch::stamp_of(const std::string& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) return {};
    return {status.st_ctim.tv_sec, status.st_ctim.tv_nsec, status.st_size,
            static_cast<std::int64_t>(status.st_ino)};
}

void FileWatch::add(const std::string& path) {
    const Stamp stamp = stamp_of(path);
    files_[path] = {stamp, stamp};
}

bool FileWatch::has_changed() {
    bool differs = false, is_still = true;
    for (auto& [path, file] : files_) {
        const Stamp now = stamp_of(path);
        differs = differs || now != file.read;
        is_still = std::exchange(file.seen, now) == now && is_still;
    }
    if (!differs || !is_still) return false;
    for (auto& [path, file] : files_) file.read = file.seen;
    return true;
}

}  // namespace cleave
