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
    const StackLayout& whole = planes_->layout;
    if (!options.channel.empty()) {
        Strings names = whole.channel_names;
        names.resize(whole.channels());
        if (names.size() > 1 || find_name(names, options.channel)) {
            channel_ = index_of_choice(names, options.channel, "channel");
        } else {
            colour_ = options.channel;
        }
    }
    if (options.page) {
        if (*options.page < 1 || std::cmp_greater(*options.page, whole.frames()))
            throw Error("it has no page {}; it has {}", *options.page, whole.frames());
        first_frame_ = *options.page - 1;
    }
    layout_ = whole.part(first_frame_, options.page ? 1 : whole.frames(), channel_);
}

DecodedImage StackReader::read_first() {
    const std::size_t channels = layout_.channels();
    return read_first_of(layout_.frames() * channels, [&](std::size_t plane, const StoredNumbers& numbers) {
        return read(plane / channels, plane % channels, numbers);
    });
}

DecodedImage StackReader::read(std::size_t frame, std::size_t channel, const StoredNumbers& numbers) {
    const std::size_t plane = planes_->layout.plane_of(first_frame_ + frame, channel_.value_or(channel));
    DecodedImage decoded = planes_->read(plane, numbers);
    if (!colour_.empty()) decoded.image = channel_of(decoded.image, colour_);
    return decoded;
}

}  // namespace cleave
