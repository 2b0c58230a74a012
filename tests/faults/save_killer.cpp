// Preloaded, it kills the process when it makes the call named in KILL_AT on one of its temporary files.

#include <dlfcn.h>
#include <sys/types.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>

namespace {

void kill_if_chosen(std::string_view call, const std::filesystem::path& file) {
    const char* chosen = std::getenv("KILL_AT");
    if (chosen != nullptr && call == chosen && file.filename().string().starts_with(".cleave-"))
        std::raise(SIGKILL);
}

std::filesystem::path file_behind(int descriptor) {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored);
}

template <typename Result, typename... Args>
Result pass_on(const char* name, Args... args) {
    return reinterpret_cast<Result (*)(Args...)>(dlsym(RTLD_NEXT, name))(args...);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" ssize_t write(int descriptor, const void* bytes, size_t count) {
    kill_if_chosen("write", file_behind(descriptor));
    return pass_on<ssize_t>("write", descriptor, bytes, count);
}

extern "C" int fsync(int descriptor) {
    kill_if_chosen("fsync", file_behind(descriptor));
    return pass_on<int>("fsync", descriptor);
}

extern "C" int rename(const char* from, const char* to) noexcept {
    kill_if_chosen("rename", from);
    return pass_on<int>("rename", from, to);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
