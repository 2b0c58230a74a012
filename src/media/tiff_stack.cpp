#include "media/tiff_stack.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <pugixml.hpp>

namespace cleave {
namespace {

TiffStack plain_stack(std::size_t pages, std::size_t described_planes) {
    return {.planes = pages,
            .warning = fmt::format("its description tells of {} planes, but it holds {}; each is taken as a "
                                   "frame, whatever its channel",
                                   described_planes, pages)};
}

/// ImageJ writes lines of key=value, and stores a frame's channels together.
TiffStack imagej_stack(std::string_view description, std::size_t pages, std::size_t planes_that_fit) {
    const auto value_of = [&](std::string_view key) {
        const std::size_t at = description.find(fmt::format("\n{}=", key));
        const std::string_view rest =
            at == std::string_view::npos ? "" : description.substr(at + key.size() + 2);
        return rest.substr(0, rest.find('\n'));
    };
    const auto count_of = [&](std::string_view key, std::size_t count) {
        const std::string_view text = value_of(key);
        std::from_chars(text.data(), text.data() + text.size(), count);
        return std::max<std::size_t>(count, 1);
    };
    const std::size_t planes = count_of("images", pages), channels = count_of("channels", 1);
    const bool fits = planes == pages || (pages == 1 && planes <= planes_that_fit);
    TiffStack stack =
        fits && planes % channels == 0 ? TiffStack{Names(channels), planes} : plain_stack(pages, planes);
    stack.unit = value_of("unit");
    return stack;
}

/// Some writers put a namespace's prefix on every element.
std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name) {
    std::vector<pugi::xml_node> found;
    for (const pugi::xml_node child : parent) {
        const std::string_view full = child.name();
        if (full.substr(full.find(':') + 1) == name) found.push_back(child);
    }
    return found;
}

void read_pixel_size(pugi::xml_node pixels, TiffStack& stack) {
    stack.pixel_width = pixels.attribute("PhysicalSizeX").as_double();
    stack.pixel_height = pixels.attribute("PhysicalSizeY").as_double(stack.pixel_width);
    if (stack.pixel_width <= 0) return;
    stack.unit = pixels.attribute("PhysicalSizeXUnit").as_string("µm");
    if (stack.unit == "µm") stack.unit = "micron";  // a TIFF's text is ASCII
}

TiffStack ome_stack(pugi::xml_node pixels, std::size_t pages) {
    const auto size = [&](char axis) -> std::size_t {
        return std::clamp(pixels.attribute(fmt::format("Size{}", axis).c_str()).as_uint(), 1U, 1U << 20);
    };
    const auto channels = children(pixels, "Channel");
    // The three colours of an RGB plane count in SizeC, but share a page.
    const std::size_t samples =
        channels.empty() ? 1 : std::max(1U, channels[0].attribute("SamplesPerPixel").as_uint());
    const std::size_t count = std::max<std::size_t>(1, size('C') / samples);
    const std::size_t planes = count * size('Z') * size('T');
    if (planes > pages) return plain_stack(pages, planes);

    TiffStack stack{Names(count), planes};
    for (std::size_t i = 0; i < std::min(count, channels.size()); ++i)
        stack.channels[i] = channels[i].attribute("Name").as_string();
    const std::string_view order = pixels.attribute("DimensionOrder").as_string("XYCZT");
    for (const char axis : {'Z', 'T'})
        if (order.find(axis) < order.find('C')) stack.channel_stride *= size(axis);
    if (const auto listed = children(pixels, "TiffData"); listed.size() == planes) {
        stack.channel_of.resize(planes);
        for (const pugi::xml_node plane : listed)
            stack.channel_of[plane.attribute("IFD").as_uint() % planes] = plane.attribute("FirstC").as_uint();
    }
    if (planes < pages) stack.warning = "it holds several images, and only the first is read";
    return stack;
}

}  // namespace

std::vector<std::size_t> TiffStack::planes_of(std::size_t channel) const {
    std::vector<std::size_t> found;
    for (std::size_t plane = 0; plane < planes; ++plane)
        if ((channel_of.empty() ? plane / channel_stride % channels.size() : channel_of[plane]) == channel)
            found.push_back(plane);
    return found;
}

TiffStack describe_stack(std::string_view description, std::size_t pages, std::size_t planes_that_fit) {
    if (description.starts_with("ImageJ=")) return imagej_stack(description, pages, planes_that_fit);
    pugi::xml_document document;
    document.load_buffer(description.data(), description.size());
    for (const pugi::xml_node root : children(document, "OME")) {
        for (const pugi::xml_node image : children(root, "Image")) {
            for (const pugi::xml_node pixels : children(image, "Pixels")) {
                TiffStack stack = ome_stack(pixels, pages);
                read_pixel_size(pixels, stack);
                return stack;
            }
        }
    }
    return {.planes = pages};
}

}  // namespace cleave
