#include "media/tiff/tiff_stack.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "media/tiff/tiff_calibration.hpp"

namespace cleave {

std::vector<Axis> PageFormat::axes() const {
    std::vector<Axis> axes{{'Y', static_cast<std::size_t>(size.height)},
                           {'X', static_cast<std::size_t>(size.width)}};
    if (samples > 1) axes.insert(is_planar ? axes.begin() : axes.end(), Axis{'S', samples});
    return axes;
}

TiffStack::TiffStack(const TiffPages& pages, StackLayout::Convention convention,
                     std::vector<Axis> over_pages) {
    const PageFormat& form = pages.form;
    if (form.samples > 1) sample_axis = over_pages.size() + (form.is_planar ? 0 : 2);
    layout.axes = std::move(over_pages);
    for (const Axis& axis : form.axes()) layout.axes.push_back(axis);
    layout.convention = convention;
    layout.is_planar = form.is_planar;
}

TiffStack TiffStack::plain(const TiffPages& pages, std::optional<std::size_t> described) {
    std::vector<Axis> over_pages;
    if (pages.count > 1) over_pages.push_back({'I', pages.count});
    TiffStack stack(pages, StackLayout::Convention::Pages, over_pages);
    if (described)
        stack.warning = fmt::format(
            "its description tells of {} planes, but it holds {}; each is taken as a frame, whatever its "
            "channel",
            *described, pages.count);
    return stack;
}

void TiffStack::take_pages_as_rows() {
    std::vector<Axis>& axes = layout.axes;
    for (std::size_t i = 0; i < 3; ++i) axes[axes.size() - 3 + i].letter = "YXS"[i];
    sample_axis = axes.size() - 1;
    has_rows_as_pages = true;
}

TiffStack read_stack(const TiffHandle& tiff, const TiffPages& pages) {
    const std::string description = tiff.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    if (description.starts_with("ImageJ=")) return read_imagej(tiff, description, pages);
    auto stack =
        description.starts_with('{') ? read_shaped(description, pages) : read_ome(description, pages);
    return stack ? std::move(*stack) : TiffStack::plain(pages);
}

std::vector<Axis> WrittenStack::over_pages() const {
    std::vector<Axis> axes = layout.axes;
    std::erase_if(axes, [&](const Axis& axis) {
        return axis.is_in_picture() || (axis.letter == 'C' && layout.has_bands);
    });
    return axes;
}

void write_stack(const TiffHandle& tiff, const WrittenStack& stack) {
    using enum StackLayout::Convention;
    const StackLayout& layout = stack.layout;
    if (layout.has_bands) write_band_names(tiff, layout.channel_names);
    const std::vector<Axis> axes = stack.over_pages();
    const std::string letters = letters_of(axes);
    const bool is_plain = letters.empty() || letters == "I";
    if (layout.convention == Pages && is_plain && !stack.calibration.has_unusual_unit()) return;

    // ImageJ and OME cannot distinguish an axis of length 1 from no axis.
    const bool are_all_long = std::ranges::count(axes, 1U, &Axis::length) == 0;
    const bool suits_imagej = (is_plain || is_in_word_list(letters, "T Z C TZ TC ZC TZC")) && are_all_long &&
                              !layout.has_bands && !stack.form.is_planar;
    const bool suits_ome = letters.find_first_not_of("TZC") == std::string::npos && are_all_long &&
                           (stack.kind == 'f' || stack.bytes < 8);
    if ((layout.convention == ImageJ || layout.convention == Pages) && suits_imagej)
        return write_imagej(tiff, stack);
    const std::string text =
        layout.convention == Ome && suits_ome ? ome_description(stack) : shaped_description(stack);
    TIFFSetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, text.c_str());
}

}  // namespace cleave
