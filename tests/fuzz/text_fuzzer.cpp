#include "core/numbered_name.hpp"
#include "fuzz/fuzzing.hpp"
#include "media/tiff/tiff_stack.hpp"
#include "media/video/probe_output.hpp"
#include "media/video/timecode.hpp"
#include "media/video/video_extras.hpp"

// This fuzzes the parsers of short texts: a TIFF's description, ffprobe's output, and a numbered file name.
void fuzz(std::string_view bytes) {
    const cleave::TiffPages pages{{{4, 4}}, bytes.size() % 2 == 0 ? 1U : 12U};
    if (const auto stack =
            bytes.starts_with('{') ? cleave::read_shaped(bytes, pages) : cleave::read_ome(bytes, pages))
        for (const std::size_t page : stack->order) require(page < pages.count);

    cleave::read_extras(nullptr, bytes, 0);
    cleave::timecode_after(std::string(bytes), 1800, 29.97);
    const cleave::ProbeOutput facts(bytes);
    const cleave::FrameTiming timing = cleave::VideoIndex(bytes).timing(
        facts.ratio("time_base").value_or(cleave::Ratio{1, 1000}), facts.ratio("r_frame_rate"));
    require(timing.rate.value() > 0 && timing.seconds_at(3) > 0);

    const cleave::NumberedName name{std::string(bytes.substr(0, 100))};
    require(!name.is_numbered() || name.number_in(name.with(7)) == 7);
}
