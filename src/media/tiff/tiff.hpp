#pragma once

#include <memory>
#include <set>
#include <string_view>

#include "media/pixels/widening.hpp"
#include "media/stack/stack_reader.hpp"
#include "media/stack/stack_writer.hpp"

// TIFF and BigTIFF, through libtiff. Errors give only the cause.
namespace cleave {

class Narrowing;
class TiffHandle;
struct TiffStack;

bool is_tiff(std::string_view head);

class TiffReader : public PlaneReader {
public:
    /// Borrows the file.
    TiffReader(const InputFile& file, const ReadOptions& options);
    ~TiffReader() override;

    DecodedImage read(std::size_t plane, const StoredNumbers& numbers) override;

private:
    /// Sets `pages_`, and leaves the handle at the page that stands for them.
    TiffStack find_stack(std::optional<int> wanted_page);
    void divide_samples(std::size_t axis, const Strings& bands, bool is_one_wanted);
    Image read_page(std::size_t page, std::optional<std::size_t> band, Narrowing& narrow);
    Image read_rows(std::size_t first_page, std::size_t band, Narrowing& narrow);

    const InputFile& file_;
    std::unique_ptr<TiffHandle> tiff_;
    std::optional<double> missing_;
    std::vector<std::uint64_t> pages_;  // where each begins
    std::vector<std::size_t> order_;    // the pages in the order of the axes, if that is not their own
    /// The planes in each page. One with no band is the page's picture.
    std::vector<std::optional<std::size_t>> bands_{std::nullopt};
    bool has_rows_as_pages_ = false;
    std::optional<std::size_t> last_page_;
    std::string last_pixels_;  // of that page, once a second of its bands has been asked for
    DecodedImage common_;      // all but the image
};

/// Compresses with Deflate. Past 4 GiB, the file is a BigTIFF.
class TiffWriter : public PlaneWriter {
public:
    TiffWriter(const AtomicFile& draft, StackLayout layout, bool is_colour, Encoding encoding);
    ~TiffWriter() override;

    void add_frame(std::span<const Image> channels) override;

private:
    void add_bands(std::span<const Image> bands);
    void add_in_turn(std::size_t page, const Image& image);
    void add_picture(const Image& image);
    void add_alpha();
    std::size_t samples() const;
    void set_tags(Size size) const;
    void write_page(std::span<const Image> images);

    const AtomicFile& draft_;
    StackLayout layout_;
    Encoding encoding_;
    Widening widening_;
    std::optional<double> gap_level_;  // that stands for no data among integers
    bool is_colour_, has_alpha_ = false;
    const char* mode_ = "w";
    std::unique_ptr<TiffHandle> tiff_;
    std::size_t frames_ = 0, pages_ = 0;
    std::optional<AtomicFile> spare_;  // holds the pages that came before their turn
    std::set<std::size_t> early_;
};

}  // namespace cleave
