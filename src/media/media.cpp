#include "media/media.hpp"

#include <algorithm>
#include <cassert>
#include <cctype>
#include <new>

#include "core/error.hpp"
#include "media/npy.hpp"
#include "media/picture.hpp"
#include "media/png.hpp"
#include "media/pnm.hpp"
#include "platform/files.hpp"

namespace cleave {
namespace {

/// Room for the largest file that `write_image` makes, with its header.
constexpr std::size_t max_file_bytes = max_pixels * 4 * sizeof(float) + 4096;

Image decode(std::string_view bytes) {
    if (bytes.empty()) throw Error("it is empty");
    if (is_npy(bytes)) return decode_npy(bytes);
    if (is_pnm(bytes)) return decode_pnm(bytes);
    if (is_picture(bytes)) return decode_picture(bytes);
    if (bytes.starts_with("PK\3\4")) {
        throw Error("it is a zip archive, as .npz files are; unzip it, or save one array with numpy.save");
    }
    throw Error(
        "its format is unknown; cleave reads PNG, JPEG, BMP, GIF, TGA, PSD, binary PGM and PPM, "
        "Radiance HDR and NumPy .npy");
}

enum class OutputFormat : std::uint8_t { png, npy };

OutputFormat output_format(const std::filesystem::path& path) {
    std::string extension = path.extension().string();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    if (extension == ".png") return OutputFormat::png;
    if (extension == ".npy") return OutputFormat::npy;
    throw Error("cannot write {}: the name must end in .png or .npy", path.string());
}

}  // namespace

Image read_image(const std::filesystem::path& path) {
    const std::string bytes = read_file(path, max_file_bytes);
    try {
        return decode(bytes);
    } catch (const Error& cause) {
        throw Error("cannot read {}: {}", path.string(), cause.what());
    } catch (const std::bad_alloc&) {
        throw Error("cannot read {}: there is not enough memory", path.string());
    }
}

void write_image(const std::filesystem::path& path, const Image& image, int depth) {
    assert(image.channels == 1 || image.channels == 4);
    assert(image.values.size() == image.size.area() * image.channels);
    const OutputFormat format = output_format(path);
    std::string bytes;
    try {
        bytes = format == OutputFormat::png ? encode_png(image, depth == 0 ? 8 : depth) : encode_npy(image);
    } catch (const Error& cause) {
        throw Error("cannot write {}: {}", path.string(), cause.what());
    }
    write_file(path, bytes);
}

void require_writable_image(const std::filesystem::path& path) {
    output_format(path);
    require_writable(path);
}

}  // namespace cleave
