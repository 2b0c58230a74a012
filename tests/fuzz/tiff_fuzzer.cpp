#include "fuzz/fuzzing.hpp"
#include "media/stack/stack_reader.hpp"
#include "media/tiff/tiff_handle.hpp"

void fuzz(std::string_view bytes) {
    const cleave::Descriptor held = file_holding(bytes);
    // Large pictures are skipped. They may validly take gigabytes, and they find no bugs that small ones
    // miss.
    const cleave::TiffHandle first_page(held, "rm");
    for (const std::uint32_t tag : {TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH})
        if (first_page.tag<std::uint32_t>(tag) > 512) return;

    const cleave::InputFile file(held.alias(), bytes.size());
    cleave::StackReader reader(file, {.channel = bytes.size() % 2 == 0 ? "" : "2"});
    const cleave::StackLayout& layout = reader.layout();
    for (const std::size_t frame : {std::size_t{0}, layout.frames() - 1}) {
        const cleave::Image image = reader.read(frame, layout.channels() - 1, {}).image;
        require(image.values.size() == image.size.area() * image.channels);
    }
}
