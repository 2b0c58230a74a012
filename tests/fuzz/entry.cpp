#include "fuzz/fuzzing.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        fuzz({reinterpret_cast<const char*>(data), size});
    } catch (const cleave::Error&) {
        return 0;
    }
    return 0;
}
