#include "media/colour/stored_space.hpp"

#include "media/colour/conversion.hpp"
#include "media/colour/profile.hpp"
#include "media/pixels/plain_numbers.hpp"

namespace cleave {

ColourSpace stored_space(OutputFormat format, const Encoding& encoding) {
    using Transfer = ColourSpace::Transfer;
    const ColourSpace& space = encoding.description.colour;
    if (format == OutputFormat::Npy) return space;
    // EXR is the only linear-light format that is written with its primaries.
    if (format == OutputFormat::Exr && is_linear_light(space)) return space;
    if (is_linear_light(format)) return {Transfer::Linear};

    // Integers that came with a linear profile have the default transfer, so they are copied unchanged.
    if (space.transfer == Transfer::Srgb) return space;
    if (format != OutputFormat::Tiff || encoding.depth != 32) return {};
    return is_linear_light(space) ? space : ColourSpace{Transfer::Linear, space.primaries};
}

std::optional<Image> converted_for(OutputFormat format, const Image& image, const Encoding& encoding) {
    const ColourSpace &from = encoding.description.colour, to = stored_space(format, encoding);
    if (from == to || is_plain_numbers(image) || (image.depth == 0 && from.is_srgb())) return std::nullopt;
    std::optional converted = image;
    convert_colour(*converted, from, to);
    return converted;
}

}  // namespace cleave
