#include <fmt/ranges.h>

#include "core/error.hpp"
#include "media/pixels/plain_numbers.hpp"
#include "media/stack/npy.hpp"

namespace cleave {
namespace {

std::string npy_header(const std::vector<Axis>& axes, const FromFloatConverter& type) {
    constexpr std::size_t alignment = 64, dictionary_at = npy_signature.size() + 4;
    const Strings lengths = strings_of(axes, [](const Axis& axis) { return std::to_string(axis.length); });
    const std::string dictionary =
        fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}), }}",
                    std::endian::native == std::endian::little ? '<' : '>', type.kind(), type.bytes(),
                    fmt::join(lengths, ", "));
    const std::size_t length =
        ((dictionary_at + dictionary.size()) / alignment + 1) * alignment - dictionary_at;
    std::string header(npy_signature);
    // The first two bytes are the version, 1.0.
    header += {1, 0, static_cast<char>(length % 256), static_cast<char>(length / 256)};
    return header + fmt::format("{:{}}\n", dictionary, length - 1);
}

}  // namespace

NpyWriter::NpyWriter(const AtomicFile& output_file, StackLayout layout, const Image& example,
                     const StoredNumbers& numbers)
    : output_file_(output_file), layout_(std::move(layout)), from_float_(numbers, example) {
    std::vector<Axis> axes = layout_.axes;
    if (example.channels > 1) {
        if (axes.back().letter == 'C' && axes.back().length == 1) axes.pop_back();
        axes.push_back({'S', static_cast<std::size_t>(example.channels)});
    }
    strides_ = ArrayStrides(axes, false, from_float_.bytes());
    const std::string header = npy_header(axes, from_float_);
    values_at_ = header.size();
    write_at(0, header);
}

void NpyWriter::add_frame(std::span<const Image> channels) {
    for (std::size_t c = 0; c < channels.size(); ++c) add_plane(layout_.plane_of(frame_, c), channels[c]);
    ++frame_;
}

void NpyWriter::add_plane(std::size_t plane, const Image& image) {
    const std::size_t start = strides_.start_of(plane), bytes = from_float_.bytes(),
                      number = start / strides_.block, block_bytes = strides_.block * bytes;
    const bool is_as_stored = bytes == sizeof(float) && strides_.block == image.values.size() &&
                              std::cmp_equal(strides_.x, image.channels);
    const std::string_view samples = sample_bytes(image);
    if (is_as_stored) return write_at(values_at_ + start * bytes, samples);

    Block& block = unfinished_[number];
    block.bytes.resize(block_bytes);
    std::size_t given = 0;
    for (int y = 0; y < image.size.height; ++y) {
        for (int x = 0; x < image.size.width; ++x) {
            const std::size_t pixel = start % strides_.block + y * strides_.y + x * strides_.x;
            for (int c = 0; c < image.channels; ++c, given += sizeof(float))
                from_float_.store(&samples[given], c, &block.bytes[(pixel + c) * bytes]);
        }
    }
    block.filled += image.values.size();
    if (block.filled < strides_.block) return;
    write_at(values_at_ + number * block_bytes, block.bytes);
    unfinished_.erase(number);
}

void NpyWriter::write_at(std::size_t offset, std::string_view bytes) const {
    if (!output_file_.descriptor().write_at(offset, bytes)) throw Error("{}", last_system_error());
}

}  // namespace cleave
