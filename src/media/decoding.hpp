#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <new>

#include "core/error.hpp"
#include "core/image/image.hpp"

// Helpers that all decoders share. A decoder's Error gives only the cause, and `with_file_context` adds the
// file name.
namespace cleave {

/// The limit on a file that is read into memory whole. It fits the largest .npy that cleave writes, with its
/// header.
inline constexpr std::size_t max_file_bytes = max_pixels * 4 * sizeof(float) + 4096;

/// Runs `work`, and rethrows any Error from it as "cannot `verb` `file`: cause".
template <typename Work>
auto with_file_context(std::string_view verb, const std::filesystem::path& file, const Work& work) {
    try {
        return work();
    } catch (const Error& cause) {
        throw Error("cannot {} {}: {}", verb, file.string(), cause.what());
    } catch (const std::bad_alloc&) {
        throw Error("cannot {} {}: there is not enough memory", verb, file.string());
    }
}

/// Returns the size that a header states. Throws if it is empty or too large to allocate safely.
inline Size checked_size(std::uint64_t width, std::uint64_t height) {
    if (width == 0 || height == 0) throw Error("it has no pixels: its size is {}x{}", width, height);
    if (width > max_side || height > max_side || width * height > max_pixels) {
        throw Error("its size, {}x{}, is over the limit of {} pixels a side and {} in all", width, height,
                    max_side, max_pixels);
    }
    return {static_cast<int>(width), static_cast<int>(height)};
}

/// Throws an Error that says the file is truncated if fewer than `needed` bytes are present.
inline void require_bytes(std::size_t needed, std::size_t present) {
    if (present < needed) throw Error("it is truncated by at least {} bytes", needed - present);
}

/// Returns the number stored at `bytes`, which need not be aligned.
template <typename Number>
Number load(const char* bytes, std::endian order) {
    std::array<char, sizeof(Number)> native;
    std::memcpy(native.data(), bytes, native.size());
    if (order != std::endian::native) std::reverse(native.begin(), native.end());
    Number number;
    std::memcpy(&number, native.data(), native.size());
    return number;
}

/// Builds an image from a file's grey, grey and alpha, RGB or RGBA samples (1 to 4 `stored_channels`).
/// `sample(i)` returns the i-th stored value, counting row by row with channels interleaved.
template <typename Sample>
Image assemble_image(Size size, int stored_channels, int depth, const Sample& sample) {
    Image image{size, stored_channels == 1 ? 1 : 4, depth};
    image.values.resize(size.area() * image.channels);
    if (stored_channels == image.channels) {
        for (std::size_t i = 0; i < image.values.size(); ++i) image.values[i] = sample(i);
        return image;
    }
    const bool is_rgb = stored_channels == 3;
    for (std::size_t pixel = 0; pixel < size.area(); ++pixel) {
        const std::size_t first = pixel * stored_channels;
        float* rgba = &image.values[4 * pixel];
        for (int channel = 0; channel < 3; ++channel) rgba[channel] = sample(first + (is_rgb ? channel : 0));
        rgba[3] = is_rgb ? 1.0f : sample(first + 1);
    }
    return image;
}

}  // namespace cleave
