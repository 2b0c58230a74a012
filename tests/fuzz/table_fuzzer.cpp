#include <array>

#include "fuzz/fuzzing.hpp"
#include "media/pixels/grid_notes.hpp"
#include "media/table/table.hpp"

void fuzz(std::string_view bytes) {
    const std::array<cleave::ReadOptions, 5> options{
        {{}, {.header = 0}, {.header = 2, .index = "1"}, {.column = "2"}, {.index = "none", .decimal = ','}}};
    cleave::DecodedImage reading = cleave::decode_table(bytes, options.at(bytes.size() % options.size()));
    require(reading.image.values.size() == reading.image.size.area());
    cleave::note_grid_problems(reading);
}
