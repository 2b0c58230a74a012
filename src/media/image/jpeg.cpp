#include "media/image/jpeg.hpp"

#include <cmath>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <utility>

// These includes must stay in order: jpeglib.h needs FILE, and jerror.h needs the library's version.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "media/colour/cmyk_and_lab.hpp"
#include "media/colour/profile.hpp"
#include "media/decoding.hpp"
#include "media/image/jpeg_segments.hpp"
#include "media/pixels/row_encoder.hpp"

namespace cleave {
namespace {

/// Keeps libjpeg's messages off standard error, and turns its failures into Errors.
class JpegErrors : public jpeg_error_mgr {
public:
    explicit JpegErrors(const char* failure) : jpeg_error_mgr{}, failure_(failure) {
        jpeg_std_error(this);
        error_exit = on_error;
        emit_message = take_message;
    }

    /// Runs libjpeg calls. libjpeg reports failure with longjmp, which skips destructors, so `calls` must not
    /// own any object that has one.
    template <typename Calls>
    void guard(const Calls& calls) {
        if (setjmp(jump_buffer_) == 0) return calls();
        if (msg_code == JWRN_JPEG_EOF) throw Error("it is truncated");
        if (msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
        throw Error("{} ({})", failure_, message_.data());
    }

    bool has_lost_pixels() const { return has_lost_pixels_; }

private:
    static void on_error(j_common_ptr codec) {
        auto& self = *static_cast<JpegErrors*>(codec->err);
        self.format_message(codec, self.message_.data());
        std::longjmp(self.jump_buffer_, 1);
    }

    static void take_message(j_common_ptr codec, int /*level*/) {
        auto& self = *static_cast<JpegErrors*>(codec->err);
        const int code = self.msg_code;
        if (code == JWRN_JPEG_EOF) on_error(codec);
        if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
            self.has_lost_pixels_ = true;
    }

    const char* failure_;
    std::jmp_buf jump_buffer_{};
    std::array<char, JMSG_LENGTH_MAX> message_{};
    bool has_lost_pixels_ = false;
};

constexpr int jfif_inches = 1, jfif_centimetres = 2;

class JpegDecoder {
public:
    JpegDecoder() { codec_.err = &errors_; }
    JpegDecoder(const JpegDecoder&) = delete;
    JpegDecoder& operator=(const JpegDecoder&) = delete;
    ~JpegDecoder() { jpeg_destroy_decompress(&codec_); }

    DecodedImage decode(std::string_view bytes) {
        errors_.guard([&] {
            jpeg_create_decompress(&codec_);
            jpeg_mem_src(&codec_, reinterpret_cast<const unsigned char*>(bytes.data()),
                         static_cast<unsigned long>(bytes.size()));
            for (const int marker :
                 {JpegSegment::app1, JpegSegment::app2, JpegSegment::app13, JpegSegment::comment})
                jpeg_save_markers(&codec_, marker, UINT16_MAX);
            jpeg_read_header(&codec_, TRUE);
        });
        if (codec_.out_color_space == JCS_UNKNOWN)
            throw Error("it is a JPEG of {} channels, which are not grey, RGB or CMYK",
                        codec_.num_components);
        Attachments attachments = read_attachments();
        DecodedImage decoded = DecodedImage::of(read_pixels());
        if (errors_.has_lost_pixels()) decoded.warn("it is damaged, so part of the picture is wrong");
        if (codec_.out_color_space == JCS_CMYK) {
            decoded.convert_to_floats();
            // Every program follows Photoshop in storing the inks inverted.
            for (float& ink : decoded.image.values) ink = 1 - ink;
            cmyk_to_srgb(decoded.image, attachments.profile);
            note_cmyk_profile(decoded, std::exchange(attachments.profile, {}));
        }
        attach(decoded, std::move(attachments));
        return decoded;
    }

private:
    Attachments read_attachments() const {
        std::vector<JpegSegment> segments;
        for (jpeg_saved_marker_ptr saved = codec_.marker_list; saved != nullptr; saved = saved->next)
            segments.push_back(
                {saved->marker, {reinterpret_cast<const char*>(saved->data), saved->data_length}});
        Attachments attachments = jpeg_attachments(segments);
        attachments.is_grey = codec_.num_components == 1;
        const double inch = codec_.density_unit == jfif_inches        ? 1
                            : codec_.density_unit == jfif_centimetres ? 2.54
                                                                      : 0;
        attachments.dpi = {inch * codec_.X_density, inch * codec_.Y_density};
        return attachments;
    }

    ImageHandle read_pixels() {
        const Size size = checked_size(codec_.image_width, codec_.image_height);
        const std::size_t row_bytes = static_cast<std::size_t>(size.width) * codec_.num_components;
        const auto samples = std::make_shared<std::vector<JSAMPLE>>();
        // Memory is touched only as rows arrive, so a header that states a huge size cannot use it up.
        samples->reserve(row_bytes * size.height);
        errors_.guard([&] {
            jpeg_start_decompress(&codec_);
            while (codec_.output_scanline < codec_.output_height) {
                samples->resize(samples->size() + row_bytes);
                JSAMPROW row = &(*samples)[samples->size() - row_bytes];
                jpeg_read_scanlines(&codec_, &row, 1);
            }
            jpeg_finish_decompress(&codec_);
        });
        return {samples, ImageView(samples->data(), SampleType::UInt8, size, codec_.num_components)};
    }

    JpegErrors errors_{"it is damaged, or an unsupported kind of JPEG"};
    jpeg_decompress_struct codec_{};
};

class JpegEncoder {
public:
    JpegEncoder() { codec_.err = &errors_; }
    JpegEncoder(const JpegEncoder&) = delete;
    JpegEncoder& operator=(const JpegEncoder&) = delete;
    ~JpegEncoder() {
        // After a failure, only this call updates `buffer_`, which libjpeg may have reallocated.
        if (codec_.dest != nullptr) codec_.dest->term_destination(&codec_);
        jpeg_destroy_compress(&codec_);
        std::free(buffer_);
    }

    std::string encode(const ImageBands& image, int quality, const KeptMetadata& metadata,
                       std::string_view profile) {
        RowEncoder rows(image, 8, image.first.channels == 1 ? 1 : 3);
        const std::vector<JpegSegment> segments = jpeg_segments(metadata);
        errors_.guard([&] {
            jpeg_create_compress(&codec_);
            jpeg_mem_dest(&codec_, &buffer_, &size_);
            set_up(image.size, rows.channels(), quality);
            if (metadata.dpi) set_density(*metadata.dpi);
            jpeg_start_compress(&codec_, TRUE);
            for (const auto& [marker, data] : segments)
                jpeg_write_marker(&codec_, marker, reinterpret_cast<const JOCTET*>(data.data()),
                                  static_cast<unsigned>(data.size()));
            if (!profile.empty())
                jpeg_write_icc_profile(&codec_, reinterpret_cast<const JOCTET*>(profile.data()),
                                       static_cast<unsigned>(profile.size()));
            for (int y = 0; y < image.size.height; ++y) {
                JSAMPROW row = rows.row(y);
                jpeg_write_scanlines(&codec_, &row, 1);
            }
            jpeg_finish_compress(&codec_);
        });
        return {reinterpret_cast<const char*>(buffer_), size_};
    }

private:
    void set_up(Size size, int channels, int quality) {
        codec_.image_width = size.width;
        codec_.image_height = size.height;
        codec_.input_components = channels;
        codec_.in_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
        jpeg_set_defaults(&codec_);
        jpeg_set_quality(&codec_, quality, TRUE);
        if (quality >= 90) codec_.comp_info[0].h_samp_factor = codec_.comp_info[0].v_samp_factor = 1;
    }

    void set_density(std::array<double, 2> dpi) {
        if (std::max(dpi[0], dpi[1]) > UINT16_MAX) return;
        codec_.density_unit = jfif_inches;
        codec_.X_density = static_cast<UINT16>(std::lround(dpi[0]));
        codec_.Y_density = static_cast<UINT16>(std::lround(dpi[1]));
    }

    JpegErrors errors_{"the JPEG could not be made"};
    jpeg_compress_struct codec_{};
    unsigned char* buffer_ = nullptr;
    unsigned long size_ = 0;
};

}  // namespace

bool is_jpeg(std::string_view head) {
    return head.starts_with("\xff\xd8\xff");
}

DecodedImage decode_jpeg(std::string_view bytes) {
    return JpegDecoder().decode(bytes);
}

std::string encode_jpeg(const ImageBands& image, const Encoding& encoding) {
    const auto [width, height] = image.size;
    if (std::max(width, height) > JPEG_MAX_DIMENSION)
        throw Error("a JPEG has at most {} pixels a side, and this is {}x{}", JPEG_MAX_DIMENSION, width,
                    height);
    const ColourSpace& space = encoding.description.colour;
    return JpegEncoder().encode(image, encoding.quality.value_or(95), kept_metadata(encoding, image.size),
                                profile_for(space, image.first.channels == 1));
}

}  // namespace cleave
