#include "media/stack/stack_reader.hpp"

#include "core/error.hpp"
#include "media/pixels/to_float.hpp"
#include "media/selection.hpp"
#include "media/stack/npy.hpp"
#include "media/tiff/tiff.hpp"

namespace cleave {

StackReader::StackReader(const InputFile& file, const ReadOptions& options) {
    if (is_tiff(file.read(0, 4))) {
        planes_ = std::make_unique<TiffReader>(file, options);
    } else {
        planes_ = std::make_unique<NpyReader>(file, options);
    }
    whole_ = planes_->layout;
    take_data_axis();
    if (!options.channel.empty()) choose_channel(options.channel);
    if (options.page) {
        if (*options.page < 1 || std::cmp_greater(*options.page, whole_.frames()))
            throw Error("it has no page {}; it has {}", *options.page, whole_.frames());
        first_frame_ = *options.page - 1;
    }
    layout_ = whole_.part(first_frame_, options.page ? 1 : whole_.frames(), channel_);
}

void StackReader::take_data_axis() {
    std::vector<Axis>& axes = whole_.axes;
    const auto axis = std::ranges::find(axes, data_axis, &Axis::letter);
    if (axis == axes.end()) return;
    components_ = axis->length;
    for (const Axis& later : std::span(axis + 1, axes.end()))
        if (!later.is_in_picture()) component_stride_ *= later.length;
    axes.erase(axis);
    whole_.labels.clear();
}

void StackReader::choose_channel(const std::string& choice) {
    Strings names = whole_.channel_names;
    names.resize(whole_.channels());
    if (names.size() > 1 || find_name(names, choice)) {
        channel_ = index_of_choice(names, choice, "channel");
    } else if (components_ > 1) {
        names = {"x", "y", "z", "w"};
        names.resize(components_);
        component_ = index_of_choice(names, choice, "channel");
    } else {
        colour_ = choice;
    }
}

DecodedImage StackReader::read_first() {
    const std::size_t channels = layout_.channels();
    return read_first_of(layout_.frames() * channels, [&](std::size_t plane, const StoredNumbers& numbers) {
        return read(plane / channels, plane % channels, numbers);
    });
}

DecodedImage StackReader::read(std::size_t frame, std::size_t channel, const StoredNumbers& numbers) {
    const std::size_t plane = whole_.plane_of(first_frame_ + frame, channel_.value_or(channel));
    if (components_ > 1 && !component_) return read_data(plane, numbers);
    DecodedImage decoded = read_component(plane, component_.value_or(0), numbers);
    if (!colour_.empty()) decoded.image = channel_of(decoded.image, colour_);
    return decoded;
}

DecodedImage StackReader::read_component(std::size_t plane, std::size_t component,
                                         const StoredNumbers& numbers) {
    const std::size_t outer = plane / component_stride_, inner = plane % component_stride_;
    return planes_->read((outer * components_ + component) * component_stride_ + inner, numbers);
}

DecodedImage StackReader::read_data(std::size_t plane, const StoredNumbers& numbers) {
    DecodedImage decoded = read_component(plane, 0, numbers);
    Image data{.size = decoded.image.size, .channels = static_cast<int>(components_), .is_data = true};
    data.values.resize(data.size.area() * components_);
    const auto insert = [&](std::size_t component, const Image& image) {
        if (image.channels != 1) throw Error("its pages are in colour, so they cannot be joined as data");
        if (image.size != data.size) throw Error("its pages differ in their size");
        for (std::size_t i = 0; i < image.values.size(); ++i)
            data.values[i * components_ + component] = image.values[i];
    };
    insert(0, decoded.image);
    NumberStatistics& seen = decoded.description.numbers.seen;
    for (std::size_t component = 1; component < components_; ++component) {
        const DecodedImage next = read_component(plane, component, numbers);
        insert(component, next.image);
        seen = together(seen, next.description.numbers.seen);
    }
    decoded.image = std::move(data);
    decoded.description.colour = {};
    return decoded;
}

}  // namespace cleave
