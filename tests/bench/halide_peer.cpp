#include <HalideBuffer.h>

#include <algorithm>

#include "bench/contender.hpp"

// halide_generator builds these functions. Each name ends with the rows in a band and the number of lanes.
using HalideField = int(halide_buffer_t* grid, halide_buffer_t* table, halide_buffer_t* result);
extern "C" HalideField halide_field_36_32, halide_field_120_32, halide_field_60_32, halide_field_60_64;

namespace cleave::bench {

std::vector<Contender> halide_contenders(const Image& grid, const ColourTable& table) {
    using Halide::Runtime::Buffer;
    const Size size = headline.size;
    Buffer<float> source(grid.size.width, grid.size.height);
    Buffer<std::uint32_t> colours(static_cast<int>(table.size()));
    std::ranges::copy(grid.values, source.data());
    std::ranges::copy(table, colours.data());

    std::vector<Contender> contenders;
    const auto add = [&](const std::string& schedule, HalideField* field) {
        Buffer<std::uint32_t> result(size.width, size.height);
        contenders.push_back({"Halide, " + schedule, [=]() mutable { field(source, colours, result); },
                              [=] {
                                  return from_rgba8(reinterpret_cast<const std::uint8_t*>(result.data()),
                                                    size, size.width);
                              },
                              -0.5, 1});
    };
    add("bands of 36", halide_field_36_32);
    add("bands of 120", halide_field_120_32);
    add("bands of 60", halide_field_60_32);
    add("bands of 60, 64 lanes", halide_field_60_64);
    return contenders;
}

}  // namespace cleave::bench
