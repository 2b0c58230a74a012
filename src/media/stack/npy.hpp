#pragma once

#include <map>

#include "media/pixels/elements.hpp"
#include "media/pixels/widening.hpp"
#include "media/stack/stack_reader.hpp"
#include "media/stack/stack_writer.hpp"

// NumPy's format for one array: a signature, a version, a Python dictionary as text, and the values.
namespace cleave {

inline constexpr std::string_view npy_signature = "\x93NUMPY";

inline bool is_npy(std::string_view bytes) {
    return bytes.starts_with(npy_signature);
}

/// Where an array's planes lie, counted in elements. It divides into slabs, the shortest runs that hold
/// whole planes: one plane of TYX, a frame's channels of TYXC, or the whole of YXT.
class ArrayStrides {
public:
    ArrayStrides() = default;
    /// Throws if a slab is too large to hold in memory.
    ArrayStrides(std::vector<Axis> axes, bool fortran_order, std::size_t element_bytes);

    std::size_t start_of(std::size_t plane) const;

    std::size_t x = 0, y = 0, colour = 0, slab = 0, whole = 1;

private:
    std::vector<Axis> axes_;
    std::vector<std::size_t> strides_;
};

/// Versions 1 to 3; bool and every integer and float type; either byte order; C or Fortran order.
class NpyReader : public PlaneReader {
public:
    /// Borrows the file.
    NpyReader(const InputFile& file, const ReadOptions& options);

    DecodedImage read(std::size_t plane, const StoredNumbers& numbers) override;

private:
    const InputFile& file_;
    std::optional<double> missing_;
    ElementType type_{};
    std::endian byte_order_ = std::endian::little;
    std::size_t values_at_ = 0;
    Size size_;
    std::size_t colours_ = 1;
    ArrayStrides strides_;
    std::optional<std::size_t> slab_number_;
    std::string slab_;
};

/// Colour adds a last dimension of 4.
class NpyWriter : public PlaneWriter {
public:
    NpyWriter(const AtomicFile& draft, StackLayout layout, bool is_colour, const StoredNumbers& numbers);

    void add_frame(std::span<const Image> channels) override;

private:
    struct Slab {
        std::string bytes;
        std::size_t filled = 0;  ///< elements
    };

    void add_plane(std::size_t plane, const Image& image);
    void write_at(std::size_t offset, std::string_view bytes) const;

    const AtomicFile& draft_;
    StackLayout layout_;
    Widening widening_;
    ArrayStrides strides_;
    std::size_t values_at_ = 0, frame_ = 0;
    std::map<std::size_t, Slab> unfinished_;
};

}  // namespace cleave
