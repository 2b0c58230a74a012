#pragma once

#include "media/metadata/calibration.hpp"
#include "media/stack/stack_layout.hpp"

// The first page's description tells how a TIFF's pages make up a stack: in ImageJ's lines of text, in OME's
// XML, or in the JSON that tifffile calls "shaped".
namespace cleave {

class TiffHandle;

/// What each of a TIFF's pages holds.
struct PageForm {
    Size size;
    std::size_t samples = 1;
    bool is_planar = false;

    /// YX, YXS or SYX.
    std::vector<Axis> axes() const;
};

/// A TIFF as it is found.
struct FoundPages {
    PageForm form;
    std::size_t count = 1;
    std::size_t room = 0;  ///< how many the file could hold uncompressed, after a lone first page
};

/// A TIFF as its description has it.
struct TiffStack {
    TiffStack(const FoundPages& pages, StackLayout::Convention convention, std::vector<Axis> over_pages);

    /// Every page is a frame. With `described`, it warns that the description told of that many instead.
    static TiffStack plain(const FoundPages& pages, std::optional<std::size_t> described = {});

    StackLayout layout;                      ///< with an axis for a page's samples, if there are several
    std::optional<std::size_t> sample_axis;  ///< its place
    std::vector<std::size_t> order;          ///< the pages in the order of the axes, if not their own
    bool has_rows_as_pages = false;          ///< each page is X by the samples, as tifffile may store YXC
    double pixel_width = 0, pixel_height = 0;
    std::string unit;
    std::string warning;
};

TiffStack read_stack(const TiffHandle& tiff, const FoundPages& pages);

TiffStack read_imagej(const TiffHandle& tiff, std::string_view description, const FoundPages& pages);
std::optional<TiffStack> read_ome(std::string_view description, const FoundPages& pages);
std::optional<TiffStack> read_shaped(std::string_view description, const FoundPages& pages);

/// A TIFF as it is being written.
struct WrittenStack {
    const StackLayout& layout;
    PageForm form;
    const Calibration& calibration;  ///< of the input, whose size may differ
    char kind;                       ///< of each sample, as an ElementType's
    std::size_t bytes;

    /// The layout's axes that count pages.
    std::vector<Axis> over_pages() const;
};

/// On the first page: in the layout's convention if that can tell of its axes, and else as JSON.
void write_stack(const TiffHandle& tiff, const WrittenStack& stack);

void write_imagej(const TiffHandle& tiff, const WrittenStack& stack);
std::string ome_description(const WrittenStack& stack);
std::string shaped_description(const WrittenStack& stack);

}  // namespace cleave
