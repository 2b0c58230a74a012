#include "media/sequence.hpp"

#include <cmath>

#include "core/names.hpp"
#include "core/numbered_name.hpp"
#include "media/decoding.hpp"
#include "media/media.hpp"
#include "media/still.hpp"
#include "media/tiff.hpp"

namespace cleave {
namespace {

class Sequence : public Footage {
public:
    using Read = std::function<Image(int frame)>;

    /// `read` must be safe to call from any thread.
    Sequence(const Image& first, int count, Read read) : read_(std::move(read)) {
        size = first.size;
        packing = {Packing::Samples::Float, first.channels};
        frames = count;
    }

    std::unique_ptr<FrameStream> frames_from(int first) const override {
        return std::make_unique<Stream>(*this, first);
    }

private:
    struct Stream : FrameStream {
        Stream(const Sequence& of, int first) : sequence(of), position(first) {}

        std::optional<Frame> next() override {
            if (position >= sequence.frames) return std::nullopt;
            return Frame::of(sequence.read_(position++));
        }

        const Sequence& sequence;
        int position;
    };

    Read read_;
};

/// The image with the first frame's channels. A frame that has gaps is saved with alpha, and its neighbours
/// without.
Image like_first(Image image, Size size, int channels) {
    if (image.size != size)
        throw Error("it is {}x{}, and the first frame {}x{}", image.size.width, image.size.height, size.width,
                    size.height);
    if (image.channels == channels) return image;
    if (channels == 4) return in_colour(image);
    for (std::size_t i = 0; i < image.values.size(); i += 4) {
        float* pixel = &image.values[i];
        if (pixel[0] != pixel[1] || pixel[0] != pixel[2])
            throw Error("it is in colour, and the first frame grey");
        if (pixel[3] == 0) pixel[0] = NAN;
    }
    return luminance(image);
}

}  // namespace

Opened open_pages(std::shared_ptr<const InputFile> file, const ReadOptions& options) {
    const auto reader = std::make_shared<TiffReader>(*file, options);
    Opened opened{reader->read(0)};
    finish_reading(StillFormat::Tiff, options, opened.first);
    if (reader->frames() == 1) return opened;

    const Image& first = opened.first.image;
    const std::string path = file->path().string();
    const auto read = [file = std::move(file), reader, mutex = std::make_shared<std::mutex>(),
                       size = first.size, channels = first.channels](int frame) {
        const std::scoped_lock lock(*mutex);
        return naming_file(fmt::format("read page {} of", frame + 1), file->path(),
                           [&] { return like_first(reader->read(frame).image, size, channels); });
    };
    const auto pages = std::make_shared<Sequence>(first, reader->frames(), read);
    pages->is_stack = true;
    pages->files = {path};
    opened.footage = pages;
    return opened;
}

Opened open_numbered(const std::string& pattern, const ReadOptions& options) {
    const auto files = NumberedName(pattern).files();
    if (files.empty())
        throw Error("cannot read {}: there is no such file, nor any with a number in that place", pattern);
    const auto paths = names_of(files, [](const auto& entry) { return entry.second; });
    const int count = static_cast<int>(files.size()), lowest = files.begin()->first,
              highest = files.rbegin()->first;

    Opened opened{read_still(paths[0], options)};
    opened.first.note(fmt::format("took {} file(s) as frames, numbered {} to {}", count, lowest, highest));
    if (highest - lowest >= count)
        opened.first.warn(
            fmt::format("{} number(s) between those have no file", highest - lowest + 1 - count));
    const Image& first = opened.first.image;
    const auto read = [paths, options, size = first.size, channels = first.channels](int frame) {
        Image image = read_still(paths[frame], options).image;
        return naming_file("read", paths[frame],
                           [&] { return like_first(std::move(image), size, channels); });
    };
    const auto sequence = std::make_shared<Sequence>(first, count, read);
    sequence->files = paths;
    opened.footage = sequence;
    return opened;
}

}  // namespace cleave
