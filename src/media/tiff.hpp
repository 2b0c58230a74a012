#pragma once

#include <memory>
#include <string_view>

#include "media/reading.hpp"
#include "platform/files.hpp"

// TIFF and BigTIFF, through libtiff. Errors give only the cause.
namespace cleave {

class TiffHandle;

bool is_tiff(std::string_view head);

/// The frames of one channel, read as they are asked for, so that a stack may be larger than memory.
class TiffReader {
public:
    /// Borrows the file.
    TiffReader(const InputFile& file, const ReadOptions& options);
    ~TiffReader();

    int frames() const { return static_cast<int>(planes_.size()); }
    Reading read(int frame);

private:
    void find_pages();
    void choose_channel(const std::vector<std::string>& names, const std::string& choice);

    const InputFile& file_;
    std::unique_ptr<TiffHandle> tiff_;
    std::optional<double> missing_;
    std::vector<std::uint64_t> pages_;  // where each begins
    std::vector<std::size_t> planes_;   // of each frame
    std::size_t channel_ = 0, band_ = 0;
    std::string colour_;  // a channel to take from a colour picture
    Reading common_;      // all but the image
};

/// Writes pages to a draft, compressed with Deflate.
class TiffWriter {
public:
    /// `depth` is 8, 16, or 32 for floats. Past 4 GiB, as `expected_bytes` tells, the file is a BigTIFF.
    TiffWriter(const Draft& draft, int depth, Calibration calibration, std::size_t expected_bytes);
    ~TiffWriter();

    void add_page(const Image& image);

private:
    std::unique_ptr<TiffHandle> tiff_;
    int depth_;
    Calibration calibration_;
};

}  // namespace cleave
