#pragma once

#include <memory>
#include <set>
#include <string_view>

#include "media/pixels/from_float.hpp"
#include "media/stack/stack_reader.hpp"
#include "media/stack/stack_writer.hpp"

// Reads and writes TIFF and BigTIFF with libtiff. Errors give only the cause.
namespace cleave {

class ToFloatConverter;
class TiffHandle;
struct TiffStack;

bool is_tiff(std::string_view head);

/// Reads the planes of a TIFF, whether they are pages or bands within a page.
class TiffReader : public PlaneReader {
public:
    /// The reader borrows the file.
    TiffReader(const InputFile& file, const ReadOptions& options);
    ~TiffReader() override;

    DecodedImage read(std::size_t plane, const StoredNumbers& numbers) override;

private:
    /// Fills `pages_`, and leaves libtiff on the page whose tags describe them.
    TiffStack find_stack(std::optional<int> wanted_page);
    void divide_samples(std::size_t axis, const Strings& bands, bool is_one_wanted);
    Image read_page(std::size_t page, std::optional<std::size_t> band, ToFloatConverter& to_float);
    Image read_rows(std::size_t first_page, std::size_t band, ToFloatConverter& to_float);

    const InputFile& file_;
    std::unique_ptr<TiffHandle> tiff_;
    std::optional<double> missing_;
    std::vector<std::uint64_t> pages_;  // The file offset of each page.
    std::vector<std::size_t> order_;    // The page numbers in axis order. Empty if the file has that order.
    /// The band of each plane within a page. An empty entry means the page's whole picture.
    std::vector<std::optional<std::size_t>> bands_{std::nullopt};
    bool has_rows_as_pages_ = false;
    std::optional<std::size_t> last_page_;
    std::string last_pixels_;  // Caches that page's pixels once a second band of it is read.
    DecodedImage common_;      // Holds what every plane shares, which is all but the image.
};

/// Writes the planes of a TIFF with Deflate compression. A file that could exceed 4 GB is written as BigTIFF.
class TiffWriter : public PlaneWriter {
public:
    /// `example` has the kind of pixels that every plane will have.
    TiffWriter(const AtomicFile& output_file, StackLayout layout, const Image& example, Encoding encoding);
    ~TiffWriter() override;

    void add_frame(std::span<const Image> channels) override;

private:
    void add_bands(std::span<const Image> bands);
    void add_in_order(std::size_t page, const Image& image);
    void add_picture(const Image& image);
    void add_alpha();
    std::size_t samples() const;
    void set_tags(Size size) const;
    void write_page(std::span<const Image> images);

    const AtomicFile& output_file_;
    StackLayout layout_;
    Encoding encoding_;
    FromFloatConverter from_float_;
    std::optional<double> gap_level_;  // The integer level that marks missing values.
    std::size_t data_channels_;        // This is 0 unless the planes are data.
    bool is_colour_, has_alpha_ = false;
    const char* mode_ = "w";
    std::unique_ptr<TiffHandle> tiff_;
    std::size_t frames_ = 0, pages_ = 0;
    std::optional<AtomicFile> spill_file_;  // A temporary file for pages that arrive out of order.
    std::set<std::size_t> spilled_pages_;
};

}  // namespace cleave
