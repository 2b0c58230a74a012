#include "platform/temporary_file.hpp"

#include <fmt/format.h>

#include <random>
#include <set>

namespace cleave {
namespace {

struct TemporaryFileList {
    std::mutex mutex;
    std::set<std::filesystem::path> files;
};

/// Returns the list of temporary files. It is global because signals go to the whole process. It is never
/// destroyed, because the signal thread may still read it after `main` returns.
TemporaryFileList& temporary_files() {
    static TemporaryFileList& list = *new TemporaryFileList;
    return list;
}

}  // namespace

TemporaryFile::TemporaryFile(const std::filesystem::path& folder, Descriptor::Opening opening) {
    // The name is made here because mkstemp's files ignore the umask.
    std::random_device random;
    path_ = folder / fmt::format(".cleave-{:08x}{:08x}", random(), random());
    const std::scoped_lock lock(temporary_files().mutex);
    temporary_files().files.insert(path_);
    descriptor_ = Descriptor::open(path_, opening);
}

TemporaryFile::~TemporaryFile() {
    const std::scoped_lock lock(temporary_files().mutex);
    if (std::error_code ignored; descriptor_) std::filesystem::remove(path_, ignored);
    temporary_files().files.erase(path_);
}

std::unique_lock<std::mutex> TemporaryFile::remove_all() {
    std::unique_lock lock(temporary_files().mutex);
    for (std::error_code ignored; const auto& file : temporary_files().files)
        std::filesystem::remove(file, ignored);
    return lock;
}

}  // namespace cleave
