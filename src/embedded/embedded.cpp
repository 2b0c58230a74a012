#include "embedded/embedded.hpp"

// clang-format off
#define EMBED(number, name, path)                                                      \
    asm(".pushsection .rodata\n"                                                       \
        "embedded_begin_" #number ": .incbin \"" path "\"\n"                           \
        "embedded_end_" #number ":\n"                                                  \
        ".popsection");                                                                \
    extern "C" const char embedded_begin_##number[], embedded_end_##number[];
// clang-format on
#include "embedded_files.inc"
#undef EMBED

namespace cleave {

std::map<std::string_view, std::string_view> embedded_files() {
    return {
#define EMBED(number, name, path) {name, std::string_view(embedded_begin_##number, embedded_end_##number)},
#include "embedded_files.inc"
    };
}

}  // namespace cleave
