#include "media/stack/stack_writer.hpp"

#include "core/image/image_view.hpp"
#include "media/colour/stored_space.hpp"
#include "media/decoding.hpp"
#include "media/pixels/plain_numbers.hpp"
#include "media/selection.hpp"
#include "media/stack/npy.hpp"
#include "media/tiff/tiff.hpp"

namespace cleave {
namespace {

/// Splits the first channel's picture back into the bands that it came from. The other bands were processed
/// as grey pictures, so each is reduced to one channel.
std::vector<Image> as_bands(std::span<const Image> channels, const Strings& picture_bands) {
    std::vector<Image> bands;
    bands.reserve(picture_bands.size() + channels.size() - 1);
    const bool has_alpha = picture_bands.back() == "alpha";
    for (std::size_t band = 0; band < picture_bands.size(); ++band)
        bands.push_back(has_alpha ? stored_channel(channels[0], picture_bands[band] == "alpha" ? 3 : band)
                                  : channel_of(channels[0], picture_bands[band]));
    for (const Image& other : channels.subspan(1)) bands.push_back(luminance(other));
    return bands;
}

}  // namespace

StackWriter::StackWriter(const std::filesystem::path& path, StackLayout layout, Encoding encoding)
    : output_file_(path), layout_(std::move(layout)), encoding_(std::move(encoding)) {}

void StackWriter::open(const Image& first) {
    if (first.channels == 1 || first.is_data) layout_.picture_bands.clear();
    if (is_plain_numbers(first)) {
        encoding_.depth = 32;
        encoding_.description.colour = {};
    }
    // Integers have no NaN for the no-data tag to name.
    if (first.integers) encoding_.description.calibration.no_data.reset();
    for (Axis& axis : layout_.axes) {
        if (axis.letter == 'Y') axis.length = first.size.height;
        if (axis.letter == 'X') axis.length = first.size.width;
        if (axis.letter == 'C' && !layout_.picture_bands.empty())
            axis.length += layout_.picture_bands.size() - 1;
    }
    const Image band;
    const Image& example = layout_.picture_bands.empty() ? first : band;
    if (output_format(output_file_.path()) == OutputFormat::Tiff) {
        planes_ = std::make_unique<TiffWriter>(output_file_, layout_, example, encoding_);
    } else {
        planes_ = std::make_unique<NpyWriter>(output_file_, layout_, example, encoding_.description.numbers);
    }
}

void StackWriter::add_frame(std::span<const Image> channels) {
    with_file_context("write", output_file_.path(), [&] {
        if (frames_++ == 0) open(channels[0]);
        std::vector<Image> converted;
        for (const Image& channel : channels)
            if (auto image = converted_for(output_format(output_file_.path()), channel, encoding_))
                converted.push_back(std::move(*image));
        if (converted.size() == channels.size()) channels = converted;
        if (layout_.picture_bands.empty()) return planes_->add_frame(channels);
        planes_->add_frame(as_bands(channels, layout_.picture_bands));
    });
}

void StackWriter::finish() {
    if (frames_ != layout_.frames())
        throw Error("cannot write {}: an input ended after {} of its {} frames", output_file_.path().string(),
                    frames_, layout_.frames());
    planes_.reset();
    output_file_.commit();
}

}  // namespace cleave
