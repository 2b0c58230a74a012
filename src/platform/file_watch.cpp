#include "platform/file_watch.hpp"

#include <utility>

namespace cleave {

void FileWatch::add(const std::string& path) {
    const FileStamp stamp = stamp_of(path);
    files_[path] = {stamp, stamp};
}

bool FileWatch::has_changed() {
    bool differs = false, is_still = true;
    for (auto& [path, file] : files_) {
        const FileStamp now = stamp_of(path);
        differs = differs || now != file.read;
        is_still = std::exchange(file.seen, now) == now && is_still;
    }
    if (!differs || !is_still) return false;
    for (auto& [path, file] : files_) file.read = file.seen;
    return true;
}

}  // namespace cleave
