#pragma once

#include <map>

#include "media/pixels/element_type.hpp"
#include "media/pixels/from_float.hpp"
#include "media/stack/stack_reader.hpp"
#include "media/stack/stack_writer.hpp"

// Reads and writes NumPy's .npy format. A file has a signature, a version, a Python dictionary as text, and
// then the values.
namespace cleave {

inline constexpr std::string_view npy_signature = "\x93NUMPY";

inline bool is_npy(std::string_view bytes) {
    return bytes.starts_with(npy_signature);
}

/// Locates the planes of an array, counting in elements. The array is read and written in blocks. A block is
/// the shortest contiguous run that holds whole planes: one plane of TYX, one frame's channels of TYXC, or
/// all of YXT.
class ArrayStrides {
public:
    ArrayStrides() = default;
    /// Throws if a block is too large to hold in memory.
    ArrayStrides(std::vector<Axis> axes, bool fortran_order, std::size_t element_bytes);

    std::size_t start_of(std::size_t plane) const;

    std::size_t x = 0, y = 0, colour = 0, block = 0, whole = 1;

private:
    std::vector<Axis> axes_;
    std::vector<std::size_t> strides_;
};

/// Reads the planes of a .npy file. It supports versions 1 to 3, bool and every integer and float type, both
/// byte orders, and both C and Fortran order.
class NpyReader : public PlaneReader {
public:
    /// The reader borrows the file.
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
    std::optional<std::size_t> block_number_;
    std::string block_;
};

/// Writes a .npy file. Images of colour or data add a last dimension for their channels.
class NpyWriter : public PlaneWriter {
public:
    /// `example` has the kind of pixels that every plane will have.
    NpyWriter(const AtomicFile& output_file, StackLayout layout, const Image& example,
              const StoredNumbers& numbers);

    void add_frame(std::span<const Image> channels) override;

private:
    /// A block whose planes have not all arrived yet.
    struct Block {
        std::string bytes;
        std::size_t filled = 0;  ///< The number of elements written so far.
    };

    void add_plane(std::size_t plane, const Image& image);
    void write_at(std::size_t offset, std::string_view bytes) const;

    const AtomicFile& output_file_;
    StackLayout layout_;
    FromFloatConverter from_float_;
    ArrayStrides strides_;
    std::size_t values_at_ = 0, frame_ = 0;
    std::map<std::size_t, Block> unfinished_;
};

}  // namespace cleave
