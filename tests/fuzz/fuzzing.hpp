#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "core/error.hpp"
#include "platform/descriptor.hpp"

/// Each fuzzer defines this function. It may throw an Error, as bad input should. Any other exception or a
/// crash is a bug.
void fuzz(std::string_view bytes);

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

inline void require(bool truth) {
    if (!truth) std::abort();
}

inline cleave::Descriptor file_holding(std::string_view bytes) {
    cleave::Descriptor file = cleave::Descriptor::nameless();
    require(file.write(bytes));
    return file;
}
