#include "media/rows.hpp"
#include "media/tiff.hpp"
#include "media/tiff_calibration.hpp"

namespace cleave {

TiffWriter::TiffWriter(const Draft& draft, int depth, Calibration calibration, std::size_t expected_bytes)
    : tiff_(std::make_unique<TiffHandle>(draft.descriptor(), expected_bytes > 4'000'000'000 ? "w8" : "w")),
      depth_(depth),
      calibration_(std::move(calibration)) {}

TiffWriter::~TiffWriter() = default;

void TiffWriter::add_page(const Image& image) {
    const bool is_grey = image.channels == 1;
    // Floats hold NaN themselves.
    const bool has_alpha = !(is_grey && depth_ == 32) && !is_opaque(image);
    Rows rows(image, depth_, (is_grey ? 1 : 3) + (has_alpha ? 1 : 0));

    TIFF* tiff = tiff_->get();
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, image.size.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, image.size.height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, rows.channels());
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, depth_);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, depth_ == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, is_grey ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 1);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, std::max(16U, TIFFDefaultStripSize(tiff, 0)));
    const std::uint16_t straight_alpha = EXTRASAMPLE_UNASSALPHA;
    if (has_alpha) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &straight_alpha);
    write_calibration(*tiff_, calibration_, image.size);

    errno = 0;
    for (int y = 0; y < image.size.height; ++y)
        tiff_->require(TIFFWriteScanline(tiff, rows.row(y), y, 0) == 1);
    tiff_->require(TIFFWriteDirectory(tiff) == 1);
}

}  // namespace cleave
