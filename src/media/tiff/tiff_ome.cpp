#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <sstream>

#include "media/metadata/xml.hpp"
#include "media/tiff/tiff_stack.hpp"

namespace cleave {
namespace {

/// Returns the children with that name, ignoring the namespace prefix that some writers put on every element.
std::vector<pugi::xml_node> ome_children(pugi::xml_node parent, std::string_view name) {
    std::vector<pugi::xml_node> found;
    for (const pugi::xml_node child : parent) {
        const std::string_view full = child.name();
        if (full.substr(full.find(':') + 1) == name) found.push_back(child);
    }
    return found;
}

/// Returns the axes along which one image's pages lie, with the slowest-varying axis first.
std::vector<Axis> ome_axes(pugi::xml_node pixels) {
    std::string order = pixels.attribute("DimensionOrder").as_string();
    if (!std::ranges::is_permutation(order, std::string_view("XYCZT"))) order = "XYCZT";
    const auto channels = ome_children(pixels, "Channel");
    // SizeC counts the three colours of an RGB plane, although they share a page.
    const std::size_t samples =
        channels.empty() ? 1 : std::max(1U, channels[0].attribute("SamplesPerPixel").as_uint());
    std::vector<Axis> axes;
    for (const char letter : order) {
        const std::size_t size = pixels.attribute(fmt::format("Size{}", letter).c_str()).as_uint();
        const Axis axis{letter, std::min(letter == 'C' ? size / samples : size, max_planes + 1)};
        if (!axis.is_in_picture() && axis.length > 1) axes.insert(axes.begin(), axis);
    }
    return axes;
}

/// Fills `order` with the page number of each plane that the image lists.
void place_ome_planes(pugi::xml_node pixels, std::span<const Axis> axes, std::span<std::size_t> order,
                      std::size_t pages) {
    std::size_t placed = 0;
    for (const pugi::xml_node run : ome_children(pixels, "TiffData")) {
        std::size_t plane = 0;
        for (const Axis& axis : axes)
            plane = plane * axis.length +
                    run.attribute(fmt::format("First{}", axis.letter).c_str()).as_uint() % axis.length;
        std::size_t page = run.attribute("IFD").as_uint();
        for (auto left = run.attribute("PlaneCount").as_ullong(run.attribute("IFD").empty() ? pages : 1);
             left > 0 && plane < order.size() && page < pages && placed++ < order.size(); --left)
            order[plane++] = page++;
    }
}

/// Returns a length unit. "µm" becomes "micron", because the unit may be copied into descriptions that must
/// be ASCII.
std::string ome_length_unit(pugi::xml_node pixels, const char* attribute) {
    const std::string unit = pixels.attribute(attribute).as_string("µm");
    return unit == "µm" ? "micron" : unit;
}

void read_ome_details(pugi::xml_node pixels, TiffStack& stack) {
    stack.pixel_width = pixels.attribute("PhysicalSizeX").as_double();
    stack.pixel_height = pixels.attribute("PhysicalSizeY").as_double(stack.pixel_width);
    if (stack.pixel_width > 0) stack.unit = ome_length_unit(pixels, "PhysicalSizeXUnit");
    StackLayout& layout = stack.layout;
    layout.spacing = pixels.attribute("PhysicalSizeZ").as_double();
    if (layout.spacing != 0) layout.spacing_unit = ome_length_unit(pixels, "PhysicalSizeZUnit");
    layout.interval = pixels.attribute("TimeIncrement").as_double();
    layout.interval_unit = pixels.attribute("TimeIncrementUnit").as_string();
    const auto channels = ome_children(pixels, "Channel");
    if (channels.size() == layout.channels())
        layout.channel_names = strings_of(
            channels, [](pugi::xml_node channel) { return channel.attribute("Name").as_string(); });
}

void add_ome_measure(pugi::xml_node pixels, const std::string& name, double value, const std::string& unit) {
    if (value == 0) return;
    pixels.append_attribute(name.c_str()) = fmt::to_string(value).c_str();
    if (!unit.empty())
        pixels.append_attribute((name + "Unit").c_str()) = unit == "micron" ? "µm" : unit.c_str();
}

}  // namespace

std::optional<TiffStack> read_ome(std::string_view description, const TiffPages& pages) {
    const pugi::xml_document document = parse_xml(description);
    std::vector<pugi::xml_node> images;
    for (const pugi::xml_node root : ome_children(document, "OME"))
        for (const pugi::xml_node image : ome_children(root, "Image"))
            for (const pugi::xml_node pixels : ome_children(image, "Pixels")) images.push_back(pixels);
    if (images.empty()) return std::nullopt;

    const std::vector<Axis> axes = ome_axes(images[0]);
    std::size_t planes = 1;
    for (const Axis& axis : axes) planes *= axis.length;
    // Several images of the same shape, such as a microscope's stage positions, get an extra axis.
    const bool are_alike = pages.count % images.size() == 0 && pages.count / images.size() == planes &&
                           std::ranges::all_of(images, [&](pugi::xml_node pixels) {
                               const std::vector<Axis> own = ome_axes(pixels);
                               return letters_of(own) == letters_of(axes) && shape_of(own) == shape_of(axes);
                           });
    if (!are_alike) images.resize(1);
    std::vector<Axis> over_pages = axes;
    if (images.size() > 1) over_pages.insert(over_pages.begin(), Axis{'R', images.size()});

    const bool fits = planes <= pages.count;
    TiffStack stack =
        fits ? TiffStack(pages, StackLayout::Convention::Ome, over_pages) : TiffStack::plain(pages, planes);
    read_ome_details(images[0], stack);
    if (!fits) return stack;
    stack.layout.has_named_axes = true;
    stack.order.resize(images.size() * planes);
    std::iota(stack.order.begin(), stack.order.end(), 0);
    for (std::size_t i = 0; i < images.size(); ++i)
        place_ome_planes(images[i], axes, std::span(stack.order).subspan(i * planes, planes), pages.count);
    if (stack.order.size() < pages.count)
        stack.warning = "it holds images of several shapes, and only the first is read";
    return stack;
}

std::string ome_description(const WrittenStack& stack) {
    const StackLayout& layout = stack.layout;
    const PageFormat& form = stack.form;
    pugi::xml_document document;
    pugi::xml_node declaration = document.append_child(pugi::node_declaration);
    declaration.append_attribute("version") = "1.0";
    declaration.append_attribute("encoding") = "UTF-8";
    pugi::xml_node root = document.append_child("OME");
    root.append_attribute("xmlns") = "http://www.openmicroscopy.org/Schemas/OME/2016-06";
    pugi::xml_node image = root.append_child("Image");
    image.append_attribute("ID") = "Image:0";
    pugi::xml_node pixels = image.append_child("Pixels");
    const auto set = [](pugi::xml_node node, const char* name, const auto& value) {
        node.append_attribute(name) = fmt::to_string(value).c_str();
    };

    const std::string letters = letters_of(stack.over_pages());
    std::string order = "XY" + std::string(letters.rbegin(), letters.rend());
    for (const char letter : {'C', 'Z', 'T'})
        if (order.find(letter) == std::string::npos) order += letter;
    const std::size_t channels = layout.has_bands ? 1 : layout.channels();
    const std::string float_type = stack.bytes == sizeof(double) ? "double" : "float";
    set(pixels, "ID", "Pixels:0");
    set(pixels, "DimensionOrder", order);
    set(pixels, "Type",
        stack.kind == 'f' ? float_type
                          : fmt::format("{}{}", stack.kind == 'i' ? "int" : "uint", 8 * stack.bytes));
    set(pixels, "BigEndian", std::endian::native == std::endian::big);
    set(pixels, "Interleaved", form.samples > 1 && !form.is_planar);
    set(pixels, "SizeX", form.size.width);
    set(pixels, "SizeY", form.size.height);
    set(pixels, "SizeC", channels * form.samples);
    set(pixels, "SizeZ", layout.length_of('Z'));
    set(pixels, "SizeT", layout.length_of('T'));
    if (const Calibration& input = stack.calibration; !input.unit.empty()) {
        const std::string unit = input.unit == "inch" ? "in" : input.unit;
        add_ome_measure(pixels, "PhysicalSizeX",
                        input.pixel_width * (static_cast<double>(input.size.width) / form.size.width), unit);
        add_ome_measure(pixels, "PhysicalSizeY",
                        input.pixel_height * (static_cast<double>(input.size.height) / form.size.height),
                        unit);
    }
    add_ome_measure(pixels, "PhysicalSizeZ", layout.spacing, layout.spacing_unit);
    add_ome_measure(pixels, "TimeIncrement", layout.interval, layout.interval_unit);
    for (std::size_t c = 0; c < channels; ++c) {
        const pugi::xml_node channel = pixels.append_child("Channel");
        set(channel, "ID", fmt::format("Channel:0:{}", c));
        set(channel, "SamplesPerPixel", form.samples);
        if (layout.channel_names.size() == channels && !layout.channel_names[c].empty())
            set(channel, "Name", layout.channel_names[c]);
    }
    const pugi::xml_node run = pixels.append_child("TiffData");
    set(run, "IFD", 0);
    set(run, "PlaneCount", layout.frames() * channels);

    std::ostringstream text;
    document.save(text, "", pugi::format_raw);
    return text.str();
}

}  // namespace cleave
