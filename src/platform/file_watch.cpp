#include "platform/file_watch.hpp"

#include <utility>

namespace cleave {

void FileWatch::add(const std::string& path) {
    const FileStamp stamp = stamp_of(path);
    files_[path] = {stamp, stamp};
}

bool FileWatch::has_changed() {
    bool differs = false, is_stable = true;
    for (auto& [path, file] : files_) {
        const FileStamp now = stamp_of(path);
        differs = differs || now != file.read;
        is_stable = std::exchange(file.seen, now) == now && is_stable;
    }
    if (!differs || !is_stable) return false;
    for (auto& [path, file] : files_) file.read = file.seen;
    return true;
}

}  // namespace cleave
