#include <cmath>
#include <cstring>

#include "core/error.hpp"
#include "media/pixels/plain_numbers.hpp"
#include "media/pixels/row_encoder.hpp"
#include "media/tiff/tiff.hpp"
#include "media/tiff/tiff_calibration.hpp"
#include "media/tiff/tiff_metadata.hpp"
#include "media/tiff/tiff_page.hpp"
#include "media/tiff/tiff_stack.hpp"

namespace cleave {
namespace {

float white_at(int depth) {
    return static_cast<float>((1 << depth) - 1);
}

/// Replaces NaN with the no-data `level`. Real values that would round to that level move to the adjacent
/// one.
Image with_gaps_at(double level, int depth, Image image) {
    const float white = white_at(depth), gap = static_cast<float>(level) / white,
                beside = static_cast<float>(level == white ? level - 1 : level + 1) / white;
    for (std::size_t i = 0; i < image.values.size(); ++i) {
        float& value = image.values[i];
        if (image.channels == 4 && i % 4 == 3) continue;
        const bool is_taken = std::round(static_cast<double>(std::clamp(value, 0.0f, 1.0f)) * white) == level;
        value = std::isnan(value) ? gap : is_taken ? beside : value;
    }
    return image;
}

/// Produces a page's rows of samples, from either one picture or one grey image per band.
class PageRows {
public:
    PageRows(std::span<const Image> images, std::size_t samples, int depth,
             const FromFloatConverter& from_float)
        : width_(images[0].size.width),
          each_(samples / images.size()),
          given_bytes_(depth / 8),
          bytes_(depth == 32 ? from_float.bytes() : given_bytes_),
          from_float_(from_float),
          line_(width_ * samples * bytes_) {
        rows_.reserve(images.size());
        for (const Image& image : images) rows_.emplace_back(image, depth, static_cast<int>(each_));
    }

    /// Returns a row with `count` samples of each pixel, starting at sample `first`. It is valid until the
    /// next call.
    std::uint8_t* row(int y, std::size_t first, std::size_t count) {
        if (count == each_ && bytes_ == given_bytes_) return rows_[first / each_].row(y);
        for (std::size_t s = first; s < first + count; ++s) {
            const std::uint8_t* given = rows_[s / each_].row(y);
            for (std::size_t x = 0; x < width_; ++x)
                copy(given + (x * each_ + s % each_) * given_bytes_, s % each_,
                     &line_[(x * count + s - first) * bytes_]);
        }
        return line_.data();
    }

private:
    void copy(const std::uint8_t* from, std::size_t channel, std::uint8_t* to) const {
        if (bytes_ == given_bytes_) {
            std::memcpy(to, from, bytes_);
            return;
        }
        from_float_.store(from, channel, to);
    }

    std::size_t width_, each_, given_bytes_, bytes_;
    const FromFloatConverter& from_float_;
    std::vector<RowEncoder> rows_;
    std::vector<std::uint8_t> line_;
};

/// Returns an image of the same size and kind as `image`, with the given `sample_bytes`.
Image with_samples(Image image, std::string_view bytes) {
    if (!image.integers) {
        std::memcpy(image.values.data(), bytes.data(), bytes.size());
        return image;
    }
    ExactIntegers integers = *image.integers;
    std::memcpy(integers.bits.data(), bytes.data(), bytes.size());
    image.integers = std::make_shared<const ExactIntegers>(std::move(integers));
    return image;
}

}  // namespace

TiffWriter::TiffWriter(const AtomicFile& output_file, StackLayout layout, const Image& example,
                       Encoding encoding)
    : output_file_(output_file),
      layout_(std::move(layout)),
      encoding_(std::move(encoding)),
      from_float_(encoding_.depth == 32 ? encoding_.description.numbers : StoredNumbers{}, example),
      data_channels_(example.is_data ? example.channels : 0),
      is_colour_(example.channels > 1 && !example.is_data) {
    if (example.is_data || (is_colour_ && layout_.has_bands)) {
        // Each band has become an image of several channels, which needs its own page.
        layout_.has_bands = layout_.is_planar = false;
        layout_.sample_letter = 0;
    }
    if (example.is_data && layout_.convention != StackLayout::Convention::Shaped) {
        // Only this convention can mark the samples as data.
        layout_.convention = StackLayout::Convention::Shaped;
        layout_.other_entries.clear();
    }
    if (layout_.has_bands && layout_.channels() > UINT16_MAX)
        throw Error("a TIFF has {} bands at most, and there are {}", UINT16_MAX, layout_.channels());
    if (const auto mark = encoding_.description.calibration.no_data;
        mark && encoding_.depth < 32 && !std::isnan(*mark))
        gap_level_ = std::round(*mark * white_at(encoding_.depth));

    // The estimate includes an alpha channel, because a later frame may need one.
    std::size_t most_bytes = (encoding_.depth == 32 ? from_float_.bytes() : encoding_.depth / 8) *
                             (example.channels > 1                         ? example.channels
                              : encoding_.depth == 32 || layout_.has_bands ? 1
                                                                           : 2);
    for (const Axis& axis : layout_.axes) most_bytes *= axis.length;
    if (most_bytes > 4'000'000'000) mode_ = "w8";
    tiff_ = std::make_unique<TiffHandle>(output_file.descriptor(), mode_);
}

TiffWriter::~TiffWriter() = default;

void TiffWriter::add_frame(std::span<const Image> channels) {
    std::vector<Image> marked;
    if (gap_level_) {
        for (const Image& image : channels)
            marked.push_back(with_gaps_at(*gap_level_, encoding_.depth, image));
        channels = marked;
    }
    if (layout_.has_bands && channels.size() > 1) return add_bands(channels);
    for (std::size_t c = 0; c < channels.size(); ++c) add_in_order(layout_.plane_of(frames_, c), channels[c]);
    ++frames_;
}

void TiffWriter::add_bands(std::span<const Image> bands) {
    if (encoding_.depth < 32 && !std::ranges::all_of(bands, is_opaque))
        throw Error("a band has gaps, which integers cannot hold; use --depth 32");
    write_page(bands);
}

// Writes a page now if it is next, and otherwise saves it for later. Frames arrive with all their channels,
// but the file may store all of one channel before the next.
void TiffWriter::add_in_order(std::size_t page, const Image& image) {
    const std::size_t bytes = image.values.size() * sizeof(float);
    if (page != pages_) {
        if (!spill_file_) spill_file_.emplace(output_file_.path());
        if (!spill_file_->descriptor().write_at(page * bytes, sample_bytes(image)))
            throw Error("{}", last_system_error());
        spilled_pages_.insert(page);
        return;
    }
    add_picture(image);
    if (!spill_file_ || !spilled_pages_.contains(pages_)) return;
    const InputFile spilled(spill_file_->descriptor().alias(), 0);
    while (spilled_pages_.erase(pages_) > 0)
        add_picture(with_samples(image, spilled.read(pages_ * bytes, bytes)));
}

void TiffWriter::add_picture(const Image& image) {
    const bool holds_nan_itself = !is_colour_ && encoding_.depth == 32;
    if (!has_alpha_ && !holds_nan_itself && !is_opaque(image)) add_alpha();
    write_page({&image, 1});
}

// Adds alpha to the whole file, rewriting the pages so far. Readers treat pages as a stack only if they all
// have the same samples.
void TiffWriter::add_alpha() {
    has_alpha_ = true;
    const std::size_t written = std::exchange(pages_, 0);
    if (written == 0) return;
    tiff_.reset();
    const AtomicFile copy(output_file_.path());
    std::filesystem::copy_file(output_file_.descriptor().alias(), copy.descriptor().alias(),
                               std::filesystem::copy_options::overwrite_existing);
    const TiffHandle earlier(copy.descriptor(), "rm");
    tiff_ = std::make_unique<TiffHandle>(output_file_.descriptor(), mode_);
    while (pages_ < written) {
        if (pages_ > 0) earlier.require(TIFFReadDirectory(earlier.get()) != 0);
        ToFloatConverter to_float({},
                                  encoding_.depth == 32 ? encoding_.description.numbers : StoredNumbers{});
        const Image image = decode_page(earlier, {}, to_float);
        write_page({&image, 1});
    }
}

std::size_t TiffWriter::samples() const {
    if (data_channels_ > 0) return data_channels_;
    if (layout_.has_bands && layout_.channels() > 1) return layout_.channels();
    return (is_colour_ ? 3 : 1) + (has_alpha_ ? 1 : 0);
}

void TiffWriter::set_tags(Size size) const {
    const PageFormat form{size, samples(), layout_.is_planar && samples() > 1};
    const bool is_deep = encoding_.depth == 32;
    const char kind = is_deep ? from_float_.kind() : 'u';
    const std::size_t bytes = is_deep ? from_float_.bytes() : encoding_.depth / 8;
    const Strings& picture = layout_.picture_bands;
    const bool is_rgb = is_colour_ || picture.size() >= 3;
    std::vector<std::uint16_t> extras(form.samples - (is_rgb ? 3 : 1), EXTRASAMPLE_UNSPECIFIED);
    if (has_alpha_ || (!picture.empty() && picture.back() == "alpha")) extras[0] = EXTRASAMPLE_UNASSALPHA;

    TIFF* tiff = tiff_->get();
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, size.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, size.height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(form.samples));
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * bytes));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 kind == 'f'   ? SAMPLEFORMAT_IEEEFP
                 : kind == 'i' ? SAMPLEFORMAT_INT
                               : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, is_rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, form.is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 1);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, std::max(16U, TIFFDefaultStripSize(tiff, 0)));
    if (!extras.empty())
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, static_cast<int>(extras.size()), extras.data());

    const Calibration& calibration = encoding_.description.calibration;
    write_calibration(*tiff_, calibration, size);
    if (gap_level_ || (is_deep && calibration.no_data)) write_no_data(*tiff_, gap_level_.value_or(NAN));
    if (pages_ == 0) write_stack(*tiff_, {layout_, form, calibration, kind, bytes, data_channels_ > 0});
    write_colour_and_metadata(*tiff_, encoding_, pages_ == 0);
}

void TiffWriter::write_page(std::span<const Image> images) {
    const Size size = images[0].size;
    set_tags(size);
    PageRows rows(images, samples(), encoding_.depth, from_float_);
    const std::size_t together = layout_.is_planar ? 1 : samples();
    errno = 0;
    for (std::size_t first = 0; first < samples(); first += together)
        for (int y = 0; y < size.height; ++y)
            tiff_->require(TIFFWriteScanline(tiff_->get(), rows.row(y, first, together), y,
                                             static_cast<std::uint16_t>(first)) == 1);
    tiff_->require(TIFFWriteDirectory(tiff_->get()) == 1);
    ++pages_;
}

}  // namespace cleave
