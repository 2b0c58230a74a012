#pragma once

#include "media/metadata/calibration.hpp"
#include "media/stack/stack_layout.hpp"

// The first page's description says how a TIFF's pages form a stack. There are three conventions: ImageJ's
// lines of text, OME's XML, and the JSON that tifffile calls "shaped".
namespace cleave {

class TiffHandle;

/// The size and sample layout of a TIFF page.
struct PageFormat {
    Size size;
    std::size_t samples = 1;
    bool is_planar = false;

    /// Returns the axes within one page: YX, YXS or SYX.
    std::vector<Axis> axes() const;
};

/// The pages that a TIFF actually contains.
struct TiffPages {
    PageFormat form;
    std::size_t count = 1;
    /// For a file with one uncompressed page, the number of planes that would fit in the file.
    std::size_t raw_capacity = 0;
};

/// The stack that a TIFF's description specifies.
struct TiffStack {
    TiffStack(const TiffPages& pages, StackLayout::Convention convention, std::vector<Axis> over_pages);

    /// Returns a stack in which every page is a frame. If `described` is given, the stack has a warning that
    /// the description stated that many planes instead.
    static TiffStack plain(const TiffPages& pages, std::optional<std::size_t> described = {});

    /// Takes the last three axes as Y, X and a pixel's samples. Each page must have one sample a pixel.
    void take_pages_as_rows();

    StackLayout layout;                      ///< Includes an axis for a page's samples, if there are several.
    std::optional<std::size_t> sample_axis;  ///< The index of that axis.
    std::vector<std::size_t> order;  ///< The page numbers in axis order. Empty if the file has that order.
    /// True if each page is one row (X by samples), which is how tifffile may store YXC.
    bool has_rows_as_pages = false;
    double pixel_width = 0, pixel_height = 0;
    std::string unit;
    std::string warning;
};

/// Parses the current page's description, in whichever convention it uses.
TiffStack read_stack(const TiffHandle& tiff, const TiffPages& pages);

TiffStack read_imagej(const TiffHandle& tiff, std::string_view description, const TiffPages& pages);
std::optional<TiffStack> read_ome(std::string_view description, const TiffPages& pages);
std::optional<TiffStack> read_shaped(std::string_view description, const TiffPages& pages);

/// The information needed to describe a TIFF stack that is being written.
struct WrittenStack {
    const StackLayout& layout;
    PageFormat form;
    const Calibration& calibration;  ///< The input's calibration, which may be for a different size.
    char kind;                       ///< The sample type, as in ElementType::kind.
    std::size_t bytes;
    bool is_data = false;  ///< A page's samples are the numbers of an image of data.

    /// Returns the layout's axes that run across pages rather than within one.
    std::vector<Axis> over_pages() const;
};

/// Writes the description on the first page. It uses the layout's convention if that can express the axes,
/// and otherwise JSON.
void write_stack(const TiffHandle& tiff, const WrittenStack& stack);

void write_imagej(const TiffHandle& tiff, const WrittenStack& stack);
std::string ome_description(const WrittenStack& stack);
std::string shaped_description(const WrittenStack& stack);

}  // namespace cleave
