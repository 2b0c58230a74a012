#include "platform/temporary_file.hpp"

#include <fmt/format.h>

#include <random>
#include <set>

namespace cleave {
namespace {

struct Leftovers {
    std::mutex mutex;
    std::set<std::filesystem::path> files;
};

/// Signals come to the whole process, so this list is the whole process's. It outlives `main` with the
/// thread that reads it.
Leftovers& leftovers() {
    static Leftovers& list = *new Leftovers;
    return list;
}

}  // namespace

TemporaryFile::TemporaryFile(const std::filesystem::path& folder, Descriptor::Opening opening) {
    // Not mkstemp, whose files ignore the umask.
    std::random_device random;
    path_ = folder / fmt::format(".cleave-{:08x}{:08x}", random(), random());
    const std::scoped_lock lock(leftovers().mutex);
    leftovers().files.insert(path_);
    descriptor_ = Descriptor::open(path_, opening);
}

TemporaryFile::~TemporaryFile() {
    const std::scoped_lock lock(leftovers().mutex);
    if (std::error_code ignored; descriptor_) std::filesystem::remove(path_, ignored);
    leftovers().files.erase(path_);
}

std::unique_lock<std::mutex> TemporaryFile::remove_all() {
    std::unique_lock lock(leftovers().mutex);
    for (std::error_code ignored; const auto& file : leftovers().files)
        std::filesystem::remove(file, ignored);
    return lock;
}

}  // namespace cleave
