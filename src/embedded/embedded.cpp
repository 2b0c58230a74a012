#include "embedded/embedded.hpp"

#include <cstdint>
#include <cstring>

#if defined(_WIN32)
#define READ_ONLY_SECTION ".section .rdata,\"dr\""
#elif defined(__APPLE__)
#define READ_ONLY_SECTION ".const"
#else
#define READ_ONLY_SECTION ".section .rodata"
#endif

// Each file is stored as its length in eight bytes, followed by its contents.
// clang-format off
#define EMBED(number, name, path)                                                      \
    asm(READ_ONLY_SECTION "\n"                                                         \
        ".balign 8\n"                                                                  \
        "embedded_" #number ": .quad 2f - 1f\n"                                        \
        "1: .incbin \"" path "\"\n"                                                    \
        "2: .text");                                                                   \
    extern "C" const char embedded_##number[] asm("embedded_" #number);
// clang-format on
#include "embedded_files.inc"
#undef EMBED

namespace cleave {
namespace {

std::string_view contents_of(const char* file) {
    std::uint64_t length = 0;
    std::memcpy(&length, file, sizeof length);
    return {file + sizeof length, length};
}

}  // namespace

std::map<std::string_view, std::string_view> embedded_files() {
    return {
#define EMBED(number, name, path) {name, contents_of(embedded_##number)},
#include "embedded_files.inc"
    };
}

}  // namespace cleave
