#include <fcntl.h>
#include <sys/param.h>

#include <array>
#include <string>

#include "platform/temporary_file.hpp"

namespace cleave {

Descriptor Descriptor::nameless() {
    const TemporaryFile file(std::filesystem::temp_directory_path(), Opening::CreatePrivate);
    return Descriptor(::fcntl(file.descriptor().get(), F_DUPFD_CLOEXEC, 0));
}

// On macOS, opening /dev/fd/N would share the file position, so this returns the real path.
std::string Descriptor::alias() const {
    std::array<char, MAXPATHLEN> path{};
    ::fcntl(number_, F_GETPATH, path.data());
    return path.data();
}

}  // namespace cleave
